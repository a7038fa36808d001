import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Enter admin@example.test as the email and ${process.env.PASSWORD} as the password.
      Click Login.
      Once you are in, click on "users" in the collection list.
      The page should tell you "No records found".
      Report SUCCESS if you see that message, otherwise report FAILURE.
    `,
  }, 'No users');
}
