import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/user/settings without logging in.
      You should be redirected to the sign in page.
      Confirm the sign in form is visible.
      Report SUCCESS if you were redirected to the login page, otherwise report FAILURE.
    `,
  }, 'Settings need a sign-in');
}
