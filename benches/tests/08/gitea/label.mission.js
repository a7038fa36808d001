import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/user/login.
      Log in as alice with the password ${process.env.PASSWORD}.
      Go to ${process.env.URL}/user/settings.
      Set the Location field to "Town ${process.env.RUN}".
      Click Update Profile.
      A success message should appear.
      Take a screenshot.
      Report SUCCESS if the profile was updated, otherwise report FAILURE.
    `,
  }, 'A location');
}
