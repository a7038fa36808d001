import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Click the link that says "What's new in Python 3.11?".
      Wait for the page to load.
      Verify the page mentions "Faster CPython".
      Take a screenshot.
      Report SUCCESS if "Faster CPython" is on the page, otherwise report FAILURE.
    `,
  }, 'Release notes');
}
