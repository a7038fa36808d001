import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/_/ and sign in using the email admin@example.test and the password ${process.env.PASSWORD}.
      Once the dashboard has loaded, click Settings in the top menu.
      Select "Mail settings" from the sidebar.
      Confirm there is a "Sender name" field on the page.
      Report SUCCESS if the field is present, otherwise report FAILURE.
    `,
  }, 'Mail settings');
}
