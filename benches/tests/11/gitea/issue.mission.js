import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/user/login and sign in as alice with the password ${process.env.PASSWORD}.
      Navigate to ${process.env.URL}/acme/widgets/issues.
      Click the "New Issue" button.
      Enter "Loose screw ${process.env.RUN}" as the title of the issue.
      Click "Create Issue" to submit it.
      Verify the issue page displays the title "Loose screw ${process.env.RUN}".
      Verify it has the status "Open".
      Report SUCCESS if the issue was created, otherwise report FAILURE.
    `,
  }, 'Reporting a bug');
}
