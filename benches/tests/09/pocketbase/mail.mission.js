import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Log in as admin@example.test with password ${process.env.PASSWORD}.
      Go to Settings.
      Verify that the Application name field contains "Acme".
      Take a screenshot of the settings.
      Report SUCCESS if the value is correct, otherwise report FAILURE.
    `,
  }, 'The application name');
}
