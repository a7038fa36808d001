import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Click the "Python HOWTOs" link.
      Make sure the page lists a guide called "Unicode HOWTO".
      Use the browser's back button to return to the home page.
      Verify that "Parts of the documentation" is shown again.
      Report SUCCESS if everything worked, otherwise report FAILURE.
    `,
  }, 'There and back');
}
