import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Fill the email field with admin@example.test.
      Fill the password field with ${process.env.PASSWORD}.
      Click the Login button.
      Wait until the collections sidebar is visible.
      Open the users collection.
      Confirm the empty state message "No records found" is shown.
      Report SUCCESS if the collection is empty, otherwise report FAILURE.
    `,
  }, 'An empty collection');
}
