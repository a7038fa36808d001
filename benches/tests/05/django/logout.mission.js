import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/.
      Fill in the username with admin and the password with ${process.env.PASSWORD}, then submit the form.
      Wait for the admin home page to load.
      Click the "Log out" button at the top right of the page.
      A page saying "Logged out" should appear, with a link to log in again.
      Report SUCCESS if the user has been logged out, otherwise report FAILURE.
    `,
  }, 'Leaving the admin');
}
