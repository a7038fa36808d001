// Times start-up, building reports, and the calls that the dashboard makes, each on an input and on ten times as much.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { ask, SECRET, smallSite, start, tester } from './server/rig.mjs';
import { execute, heading, median, row, scratch } from './timing.mjs';

const PAGES = Number(process.env.PAGES ?? 500);
const RUNS = Number(process.env.RUNS ?? 500);
const server = await start('serve', '--port', '0');

const { testId } = await ask(server, 'test/start', { url: await smallSite(), config: { performance: false } });
await (await fetch(`${server.origin}/api/test/${testId}/events`, { headers: { Authorization: `Bearer ${SECRET}` } })).text();
const real = await ask(server, `test/${testId}/results`);

/** A real audit, grown to a tree of pages with twenty links each, a finding on each, and one on them all. @param {number} count */
function grown(count) {
  const urls = Array.from({ length: count }, (_, number) => `${real.url}${number || ''}`);
  const links = (number) => Array.from({ length: 20 }, (_, at) => ({ href: urls[(number * 10 + at + 1) % count], text: 'Next', isExternal: false }));
  const depth = (number) => (number ? depth(Math.floor((number - 1) / 10)) + 1 : 0);
  const place = (url, number) => ({ ...real.siteMap.pages[0], url, depth: depth(number), links: links(number), linkedFrom: number ? [urls[Math.floor((number - 1) / 10)]] : [] });
  const finding = (id, pages) => ({ ...real.findings[0], id, pages });
  return {
    ...real,
    id: `run-${count}`,
    siteMap: { ...real.siteMap, totalPages: count, pages: urls.map(place) },
    pages: urls.map((url) => ({ ...real.pages[0], url, screenshot: undefined, visual: undefined })),
    findings: [finding('everywhere', urls), ...urls.map((url, number) => finding(`id-${number}`, [url]))],
  };
}

/** The median, in milliseconds. @param {() => unknown} work */
async function time(work, rounds = 3) {
  const times = [];
  while (times.length < rounds) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}
/** @type {Record<string, number[]>} */
const timings = {};
const note = async (name, work, rounds) => (timings[name] ??= []).push(await time(work, rounds));
const get = async (path) => (await fetch(`${server.origin}/api/${path}`, { headers: { Authorization: `Bearer ${SECRET}` } }).then((answer) => (answer.ok ? answer : Promise.reject(new Error(path))))).arrayBuffer();

const blank = 'x'.repeat(20);
fs.writeFileSync(`${scratch}/results.json`, JSON.stringify({ ...real, id: blank }));
const archive = execFileSync('tar', ['-cC', scratch, 'results.json']);
let stored = 0;
for (const times of [1, 10]) {
  const [pages, runs, folder] = [PAGES * times, RUNS * times, `${scratch}/run-${times}`];
  fs.mkdirSync(folder);
  fs.writeFileSync(`${folder}/results.json`, JSON.stringify(grown(pages)));
  fs.writeFileSync(`${scratch}/tester.json`, JSON.stringify({ exclude: Array.from({ length: 20 * times }, (_, number) => `/old/${number}/*`) }));
  await note('`--version`', () => execute([tester, '--version']), 11);
  await note('Start-up, with 20 patterns in tester.json', () => execute([tester, 'list']), 11);
  fs.rmSync(`${scratch}/tester.json`);
  await note(`\`report\`, ${PAGES} pages`, () => execute([tester, 'report', folder]));
  await note('The same in every format', () => execute([tester, 'report', folder, '--format', 'junit,sarif,markdown,xml,csv']));
  const baseline = (action) => execute([tester, 'baseline', action, '-o', scratch, '--run', `run-${times}`, '--baselines', `baselines-${times}`]);
  await note('`baseline approve`', () => baseline('approve'));
  await note('`baseline list`', () => baseline('list'));

  let id;
  const large = execFileSync('tar', ['-cC', folder, 'results.json'], { maxBuffer: 1 << 30 });
  await note('Uploading that run', async () => ({ testId: id } = await ask(server, 'uploads', large)), 1);
  for (const part of ['status', 'results', 'report', 'approvals']) await note(`Its \`${part}\``, () => get(`test/${id}/${part}`));

  const uploader = async () => {
    while (stored < runs) {
      const [number, copy] = [stored++, Buffer.from(archive)];
      copy.write(String(number).padStart(blank.length, '0'), archive.indexOf(blank));
      await ask(server, `uploads?site=site-${number % 10}&tags=tag-${number % 7}`, copy);
    }
  };
  await Promise.all(Array.from({ length: 4 }, uploader));
  for (const path of ['tests', 'tests?search=site-4&tags=tag-3&sort=score', 'sites', 'tags', 'health']) {
    await note(`\`/api/${path}\`, ${RUNS} runs`, () => get(path), 11);
  }
}

heading('Task', 'Input', 'Ten times as much', 'Ratio');
for (const [name, [small, large]] of Object.entries(timings)) row(name, `${small.toFixed(1)} ms`, `${large.toFixed(1)} ms`, `${(large / small).toFixed(1)}x`);
process.exit();
