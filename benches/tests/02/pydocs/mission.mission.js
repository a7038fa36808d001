import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Your job is to check the language reference.
      Begin by loading ${process.env.URL}.
      Look for the "Language Reference" link and follow it.
      Once the page has loaded, confirm that a "Data model" link exists.
      Capture a screenshot for the report.
      If everything looks right, report SUCCESS, else report FAILURE.
    `,
  }, 'The language reference');
}
