import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/admin/.
      Enter admin in the Username box and ${process.env.PASSWORD} in the Password box, then press the Log in button.
      Make sure you end up on the "Site administration" page.
      Check that it has links for Groups and Users.
      Check that a "Recent actions" panel is present.
      Report SUCCESS if all of these are visible, otherwise report FAILURE.
    `,
  }, 'The admin index');
}
