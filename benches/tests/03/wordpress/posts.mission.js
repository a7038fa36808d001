import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Open ${process.env.URL}/wp-admin/ and log in as admin using password ${process.env.PASSWORD}.
      In the left-hand menu, click Posts.
      Wait for the posts table to load.
      Type "seeds" in the Search Posts field and click the Search Posts button.
      The table should list "Saving seeds" but not "Winter jobs".
      If that is the case, report SUCCESS. If not, report FAILURE.
    `,
  }, 'Searching the posts');
}
