import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Log in with the email admin@example.test and the password ${process.env.PASSWORD}.
      Open the account menu by clicking on "admin@example.test".
      Click Logout.
      Verify that you are back on the login page and that the email field is visible.
      Report SUCCESS if you have been logged out, otherwise report FAILURE.
    `,
  }, 'Leaving');
}
