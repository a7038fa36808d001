import { runMissions } from 'testronaut';
import { signIn } from './sign-in';

export const tags: string[] = ['smoke'];

export async function executeMission(): Promise<void> {
  const mission = `Take a screenshot.
    Report SUCCESS if the dashboard is loaded, otherwise report FAILURE.`;
  await runMissions({ mission: [signIn, mission], tags }, 'The dashboard opens');
}
