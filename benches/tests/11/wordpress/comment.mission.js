import { runMissions } from 'testronaut';

export async function executeMission() {
  return runMissions({
    mission: `
      Open ${process.env.URL}/saving-seeds/.
      Scroll down to the comment section.
      Type "Great tips ${process.env.RUN}" in the Comment field, "Robin" in the Name field and "robin@example.test" in the Email field.
      Click Post Comment.
      Confirm your comment "Great tips ${process.env.RUN}" is displayed on the post.
      Report SUCCESS if the comment was posted, otherwise report FAILURE.
    `,
  }, 'Leaving a comment');
}
