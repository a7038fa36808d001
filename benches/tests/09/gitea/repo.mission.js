import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/user/login.
      Sign in with the username alice and the password ${process.env.PASSWORD}.
      Navigate to ${process.env.URL}/repo/create.
      Enter "kit-${process.env.RUN}" as the repository name.
      Enter "A test kit" in the Description field.
      Scroll down and click "Create Repository".
      Confirm that the URL now contains "kit-${process.env.RUN}".
      Report SUCCESS if the repository page is shown, otherwise report FAILURE.
    `,
  }, 'A new repository');
}
