import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Try to open ${process.env.URL}/_/#/settings directly.
      The app should redirect you to the login screen.
      Verify that an email field, a password field and a Login button are all visible.
      Report SUCCESS if the login form is shown and FAILURE otherwise.
    `,
  }, 'Settings are guarded');
}
