import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Navigate to ${process.env.URL}/wp-admin/.
      You will be redirected to the login form.
      Log in with the username admin and password ${process.env.PASSWORD}.
      Click on "Pages" in the left-hand sidebar.
      Check whether "Sample Page" is in the list of pages.
      If it is listed, report SUCCESS stating the reason why.
      Otherwise, report FAILURE stating the reason why.
    `,
  }, 'The list of pages');
}
