import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Navigate to ${process.env.URL}.
      Find the link called "History and License of Python" and click on it.
      Verify the new page talks about "Guido van Rossum".
      Take a screenshot of the page.
      If the text is there, report SUCCESS. Otherwise report FAILURE.
    `,
  }, 'The licence page');
}
