import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/.
      Fill the username field with viewer and the password field with ${process.env.PASSWORD}.
      Click Log in.
      Check that the header greets the user with "Welcome, viewer".
      Make sure there is no link to Groups anywhere on the page.
      Report SUCCESS if only the Users link is offered, otherwise report FAILURE.
    `,
  }, 'A viewer');
}
