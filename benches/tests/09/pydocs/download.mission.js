import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Scroll down to the "Meta information" section.
      Click "About the documentation".
      Verify that the page is titled "About these documents".
      Take a screenshot.
      If the title matches, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'About the documents');
}
