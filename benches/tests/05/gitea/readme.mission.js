import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/acme/widgets.
      Make sure the repository description "A widget library" is shown.
      Open the docs folder, then open guide.md.
      The rendered file should have a heading that reads "Error handling".
      Take a final screenshot.
      Report SUCCESS if the heading is visible, otherwise report FAILURE.
    `,
  }, 'Reading a guide');
}
