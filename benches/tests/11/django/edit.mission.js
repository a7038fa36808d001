import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/login/.
      Type admin as the username and ${process.env.PASSWORD} as the password.
      Click the login button.
      From the admin home page, open the Users section.
      Click on the user named customer06.
      Change the email address to six${process.env.RUN}@example.test.
      Click the Save button.
      Check that a green success message appears at the top.
      Check that the users table now shows six${process.env.RUN}@example.test.
      If both checks pass, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'Editing an email address');
}
