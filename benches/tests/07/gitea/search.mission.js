import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/explore/users.
      Type "bob" in the search box and press Enter.
      Wait for the list to update.
      Confirm that bob is in the results and alice is not.
      Take a screenshot.
      If so, report SUCCESS; otherwise, report FAILURE.
    `,
  }, 'Finding a user');
}
