import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/wp-admin/.
      Sign in using "admin" as the username and "${process.env.PASSWORD}" as the password.
      Find the Quick Draft box on the dashboard.
      Type "Thought ${process.env.RUN}" in its Title field.
      Press Save Draft and wait a moment.
      Check that "Thought ${process.env.RUN}" now shows up under Your Recent Drafts.
      If successful, report SUCCESS stating the reason why.
      Otherwise, report FAILURE stating the reason why.
    `,
  }, 'A quick draft');
}
