import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Click the link labelled "Python Setup and Usage".
      Wait for the page to load.
      Check that there is a link to "Using Python on Windows".
      Take a screenshot.
      Report SUCCESS if the link is there, otherwise report FAILURE.
    `,
  }, 'Setup and usage');
}
