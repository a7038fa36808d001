import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Open ${process.env.URL}/tutorial/introduction.html.
      Check that the main heading mentions "An Informal Introduction to Python".
      Use the "next" link in the top navigation to move to the following chapter.
      You should now be reading "More Control Flow Tools".
      Take a screenshot.
      Report SUCCESS if the new chapter loaded, otherwise report FAILURE.
    `,
  }, 'The next topic');
}
