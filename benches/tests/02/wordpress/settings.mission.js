import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      First, open ${process.env.URL}/wp-admin/options-general.php (you will be asked to log in).
      Use admin for the username and ${process.env.PASSWORD} for the password, and submit.
      You should end up on General Settings.
      The Site Title input ought to hold "Field Notes".
      Verify that the "Anyone can register" checkbox isn't ticked.
      Report SUCCESS only if all of the above hold.
    `,
  }, 'The general settings');
}
