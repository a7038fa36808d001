import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Go to ${process.env.URL}/about.html.
      Check that the page explains "reStructuredText".
      Scroll to the footer and click the Copyright link.
      Wait for the new page to load.
      Report SUCCESS if the URL now ends in copyright.html and the heading is "Copyright". Otherwise report FAILURE.
    `,
  }, 'The copyright page');
}
