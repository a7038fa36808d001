import { runMissions } from 'testronaut';

export async function executeMission() {
  await runMissions({
    mission: `Open ${process.env.URL}/_/ in the browser. Enter admin@example.test for the email and ${process.env.PASSWORD} for the password, then press Enter.
      Once logged in, type "rev" into the "Search collections" input.
      Make sure that reviews is still shown in the sidebar, and that books is gone.
      Report SUCCESS if both are true, otherwise FAILURE.`,
  }, 'Filtering the collections');
}
