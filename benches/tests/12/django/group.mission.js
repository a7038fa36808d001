import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/admin/ and log in with username admin and password ${process.env.PASSWORD}.
      Click the "Add" link in the "Groups" row.
      Type "Staff ${process.env.RUN}" into the Name field.
      Press the Save button.
      Confirm a success message says the group was added successfully.
      Confirm "Staff ${process.env.RUN}" is now listed in the table of groups.
      If so, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'A new group');
}
