import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Visit ${process.env.URL}/wp-login.php.
      Log in as admin with the password ${process.env.PASSWORD}.
      Navigate to ${process.env.URL}/wp-admin/edit-tags.php?taxonomy=post_tag.
      Input the text "leaf${process.env.RUN}" in the Name field.
      Click the "Add New Tag" button.
      Wait for "leaf${process.env.RUN}" to appear in the tags list.
      Take a screenshot.
      If the tag appears, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'Adding a tag');
}
