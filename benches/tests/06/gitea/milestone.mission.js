import { runMissions } from 'testronaut';

const login = `
  Visit ${process.env.URL}/user/login.
  Fill the username field with alice.
  Fill the password field with ${process.env.PASSWORD}.
  Submit the form.
  Wait for the dashboard to appear.
`;

export async function executeMission() {
  return runMissions({
    preMission: login,
    mission: `
      Go to ${process.env.URL}/alice/notes/milestones.
      Click the New Milestone button.
      Input the text "Goal ${process.env.RUN}" in the title field.
      Click the Create Milestone button.
      There should be a message confirming the milestone has been created.
      The new milestone "Goal ${process.env.RUN}" should be in the list.
      If found, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'A new milestone');
}
