import { runMissions } from 'testronaut';
import { signIn } from './sign-in.ts';

export async function executeMission() {
  await runMissions({
    preMission: [signIn],
    mission: `
      Hover over Posts in the sidebar menu.
      Click Categories.
      Input the text "Herbs ${process.env.RUN}" in the name field.
      Click the Add New Category button.
      After saving, "Herbs ${process.env.RUN}" should show up in the list of categories.
      If found, report SUCCESS. Otherwise, report FAILURE.
    `,
  }, 'Adding a category');
}
