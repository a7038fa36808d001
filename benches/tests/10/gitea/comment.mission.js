import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/user/login.
      Fill the username field with alice.
      Fill the password field with ${process.env.PASSWORD}.
      Submit the form.
      Wait for the dashboard to appear.
      Go to ${process.env.URL}/alice/notes/issues/2.
      Write "Looks fine ${process.env.RUN}" in the comment text area.
      Click the Comment button.
      Confirm that the new comment "Looks fine ${process.env.RUN}" shows up in the issue timeline.
      If the comment is visible, report SUCCESS. Otherwise report FAILURE.
    `,
  }, 'Commenting on an issue');
}
