import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/wp-login.php.
      Log in with the username "admin" and the password "${process.env.PASSWORD}".
      Once the dashboard has loaded, click "Posts" in the left-hand admin menu.
      Verify that the posts table lists "Saving seeds" and "Winter jobs".
      Type "compost" into the post search box and click "Search Posts".
      Verify that "A year of compost" is the only post listed.
      Report SUCCESS if the search worked, otherwise report FAILURE.
    `,
  }, 'The list of posts');
}
