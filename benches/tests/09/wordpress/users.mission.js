import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/wp-admin/.
      Log in using the username admin and the password ${process.env.PASSWORD}.
      Wait for the dashboard to load.
      In the left sidebar, click Comments.
      Make sure the Comments screen is displayed with a table of comments.
      If it is, report SUCCESS stating the reason why.
      Otherwise, report FAILURE stating the reason why.
    `,
  }, 'The comments screen');
}
