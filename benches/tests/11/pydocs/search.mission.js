import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}.
      Find the quick search box and type "sqlite3" into it.
      Press Enter to run the search.
      Wait a few seconds for the results.
      Check that "DB-API 2.0 interface for SQLite databases" is one of the results.
      Take a screenshot of the results.
      Report SUCCESS if the result was found, otherwise report FAILURE.
    `,
  }, 'Searching for sqlite');
}
