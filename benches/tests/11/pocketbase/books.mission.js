import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Log in with the email admin@example.test and the password ${process.env.PASSWORD}.
      Wait for the collections screen to load.
      Click the "books" collection.
      Make sure 12 rows are displayed in the table.
      Make sure the total at the bottom reads "Total: 12".
      Report SUCCESS if all the books are listed, otherwise report FAILURE.
    `,
  }, 'Counting the books');
}
