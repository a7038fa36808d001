import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Find the post called "Saving seeds" and open it.
      Verify the post's title is "Saving seeds".
      Scroll down to the comments area.
      Verify that there is a button to "Post Comment".
      Report SUCCESS if the post opened correctly, otherwise report FAILURE.
    `,
  }, 'Reading a post');
}
