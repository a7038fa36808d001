import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Fill the email field with admin@example.test.
      Fill the password field with ${process.env.PASSWORD}.
      Submit the form.
      Wait for the collections page to appear.
      Open the users collection.
      Since there are no users, the page should display "No records found".
      Report SUCCESS if it does, otherwise report FAILURE.
    `,
  }, 'An empty collection');
}
