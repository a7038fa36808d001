import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    preMission: `Go to ${process.env.URL}/user/login and sign in with the username "alice" and the password "${process.env.PASSWORD}".`,
    mission: `
      Ensure you are already logged in, if not, log in.
      Locate the Sign Out button, you may need to expand the menu.
      Click the Sign Out button.
      Figure out if the logout worked.
      If successful, report SUCCESS stating the reason why.
      Otherwise, report FAILURE stating the reason why.
    `,
  }, 'Signing out');
}
