import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Scroll down to the Glossary link and click it.
      Take a screenshot.
      Report SUCCESS if the page mentions "duck-typing", otherwise report FAILURE.
    `,
  }, 'The glossary has its terms');
}
