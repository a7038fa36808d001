import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/?s=winter.
      Check that the page shows search results for "winter".
      The results should include a post titled "Winter jobs".
      Click on that post.
      Report SUCCESS if the URL contains "winter-jobs"; otherwise, report FAILURE.
    `,
  }, 'Searching by address');
}
