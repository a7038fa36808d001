import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/wp-login.php and log in as admin with password ${process.env.PASSWORD}.
      Open the Posts menu in the sidebar and click Tags.
      Type "note${process.env.RUN}" into the Name field.
      Click the Add New Tag button and wait for the table to refresh.
      Confirm the new tag "note${process.env.RUN}" appears in the table.
      If successful, report SUCCESS stating the reason why.
      Otherwise, report FAILURE stating the reason why.
    `,
  }, 'A new tag');
}
