import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/login/.
      Type "admin" into the username field and "not-it-123" into the password field.
      Click the login button.
      The login should be rejected with an error message asking for the correct username and password.
      Make sure you are still on the login page.
      Report SUCCESS if the error is displayed, otherwise report FAILURE.
    `,
  }, 'A wrong password');
}
