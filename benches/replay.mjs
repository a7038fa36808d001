// `tester test`, replaying learned steps, against the same tests written for Playwright. It writes to the Django site.
import assert from 'node:assert';
import { buildTester, describe, execute, heading, here, race, ratio, row, site } from './timing.mjs';

const tester = buildTester();
const peer = `${here}/peers/peer`;

heading('Test', 'tester', 'Playwright Test', 'Ratio', 'Playwright script', 'Ratio');
for (const [name, file] of Object.entries({ pydocs: 'tutorial.txt', gitea: 'sign-in.txt', django: 'edit-user.md' })) {
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  const { url, password = '' } = site(name);
  Object.assign(process.env, { SITE: name, URL: url, PASSWORD: password, RUN: `r${Date.now()}` });
  const commands = {
    ours: [tester, 'test', `${here}/tests/01/${name}/${file}`, '--url', url, '--knowledge-only', '--json'],
    runner: [peer, 'playwright-test'],
    script: [peer, 'playwright-script'],
  };
  Object.values(commands).forEach(execute);
  const { ours, runner, script } = race(commands);
  assert.strictEqual(JSON.parse(ours.output).summary.passed, 1);
  row(`${name}/${file}`, describe(ours), describe(runner), ratio(runner, ours), describe(script), ratio(script, ours));
}
