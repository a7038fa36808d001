import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/_/.
      Sign in as admin@example.test using password ${process.env.PASSWORD}.
      Select the "books" collection.
      Click "New record".
      Verify that a form with a "title" field appears.
      Take a screenshot.
      Report SUCCESS if the form is displayed, otherwise report FAILURE.
    `,
  }, 'The record form');
}
