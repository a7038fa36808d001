import { runMissions } from 'testronaut';

const signIn = `
  Go to ${process.env.URL}/user/login.
  Log in with username alice and password ${process.env.PASSWORD}.
`;

export async function executeMission() {
  await runMissions({
    preMission: signIn,
    mission: `
      Navigate to ${process.env.URL}/acme/widgets/issues.
      Press the New Issue button.
      Set the title to "Hinge squeaks ${process.env.RUN}".
      Click Create Issue.
      The new issue's page should show "Hinge squeaks ${process.env.RUN}" as its heading.
      If so, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'Filing an issue');
}
