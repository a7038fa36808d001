import { runMissions } from 'testronaut';

const login = `
  Visit ${process.env.URL}/user/login.
  Enter the username alice.
  Enter the password ${process.env.PASSWORD}.
  Click the Sign In button and wait for the page to load.
`;

export async function executeMission() {
  return runMissions({
    preMission: login,
    mission: `
      Visit ${process.env.URL}/repo/create.
      Input "repo-${process.env.RUN}" for the Repository Name.
      Leave all other fields at their defaults.
      Click the Create Repository button at the bottom of the form.
      Confirm that you land on a page containing "Quick Guide".
      Take a screenshot of the result.
      Report SUCCESS if the repository name "repo-${process.env.RUN}" is visible, otherwise report FAILURE with the reason.
    `,
  }, 'Creating a repository');
}
