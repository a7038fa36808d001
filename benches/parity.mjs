// Checks that the screen costs no finding: the same pages with and without --no-screen.
//
//   node parity.mjs [pydocs-all] [gitea] [wordpress] [django-admin] [FOLDER OF HTML FILES]...
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { pageList } from './page-lists.mjs';
import { buildTester, execute, heading, row, scratch } from './timing.mjs';

const tester = buildTester();

/** @param {string} name */
function flagsFor(name) {
  if (!fs.existsSync(name)) {
    const { urls, session } = pageList(name, tester);
    return ['--urls', urls, ...(session ? ['--session', session] : [])];
  }
  const pages = fs.readdirSync(name, { recursive: true }).filter((file) => file.endsWith('.html'));
  fs.writeFileSync(`${scratch}/folder.txt`, pages.map((file) => `/${file}`).join('\n'));
  return [path.resolve(name), '--urls', 'folder.txt'];
}

heading('Pages', 'Checked', 'Violations', 'Pages that differ', 'To review without the screen', 'With it');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['pydocs-all', 'gitea', 'wordpress', 'django-admin']) {
  const command = [tester, 'run', ...flagsFor(name), '--only', 'accessibility', '--screenshots', 'off', '--no-reuse', '--json'];
  const [screened, whole] = [command, [...command, '--no-screen']].map((each) => JSON.parse(execute(each)).pages);
  const failing = (page) => page.accessibility?.violations.map(({ id, count, nodes }) => [id, count, nodes.map((node) => node.target)]);
  const differing = whole.filter((page, at) => page.accessibility && !isDeepStrictEqual(failing(page), failing(screened[at])));
  for (const page of whole.filter((page) => !page.accessibility)) console.error(`Not compared: ${page.url}. ${page.notes.join(' ')}`);
  const total = (pages, outcome) => pages.flatMap((page) => page.accessibility?.[outcome] ?? []).reduce((sum, rule) => sum + rule.count, 0);
  const checked = whole.filter((page) => page.accessibility).length;
  row(name, checked, total(whole, 'violations'), differing.map((page) => page.url).join(' ') || 0, total(whole, 'incomplete'), total(screened, 'incomplete'));
  if (differing.length) process.exitCode = 1;
}
