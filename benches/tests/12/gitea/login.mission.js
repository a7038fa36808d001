import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/user/login.
      Fill the username field with alice.
      Fill the password field with ${process.env.PASSWORD}.
      Take a screenshot.
      Click the "Sign In" button.
      Wait for the dashboard to appear.
      Confirm that the "Sign In" link is gone.
      Report SUCCESS if the user is logged in, otherwise report FAILURE.
    `,
  }, 'Signing in and out');
}
