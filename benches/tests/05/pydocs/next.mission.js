import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/tutorial/index.html.
      Confirm that "The Python Tutorial" is the main heading.
      Click the "next" link to move to the first chapter.
      Take a screenshot so we can see the result.
      You should now be looking at a page titled "Whetting Your Appetite".
      If you are, report SUCCESS. If not, report FAILURE and explain why.
    `,
  }, 'The next chapter');
}
