import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Sign in as admin@example.test with the password ${process.env.PASSWORD}.
      Select the books collection.
      Click on the record titled "Volume 2" to open it.
      An edit panel should appear with "Volume 2" in the title field.
      Take a screenshot.
      If it does, report SUCCESS. If it doesn't, report FAILURE.
    `,
  }, 'Opening a record');
}
