import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/admin/auth/user/.
      Fill the username field with admin.
      Fill the password field with ${process.env.PASSWORD}.
      Submit the form.
      Search for "customer11" using the search bar above the table.
      Only that user should remain, so make sure "customer10" is no longer listed.
      Report SUCCESS if "customer11@example.test" is in the table, otherwise report FAILURE.
    `,
  }, 'Searching the users');
}
