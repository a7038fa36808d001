import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Wait for the page to finish loading.
      Confirm that the main heading mentions Python 3.11.2.
      Scroll down to the bottom of the page and make sure the footer includes a Copyright link.
      Take a screenshot.
      Report SUCCESS if both the heading and the link are present, otherwise report FAILURE.
    `,
  }, 'The version');
}
