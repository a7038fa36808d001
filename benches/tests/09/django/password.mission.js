import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/.
      Fill the username field with admin.
      Fill the password field with ${process.env.PASSWORD}.
      Submit the form.
      Click the "Change password" link at the top of the page.
      Without filling in any fields, click the "Change my password" button.
      Confirm that you are still on the password change page.
      Report SUCCESS if the Old password field is still visible, otherwise report FAILURE.
    `,
  }, 'The password form');
}
