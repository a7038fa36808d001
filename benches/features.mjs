// Times each feature once through each interface that has it, on an input and on ten times as much.
//
//   node features.mjs [FEATURE]...
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium } from '@playwright/test';
import { ask, SECRET, start, tester } from './server/rig.mjs';
import { build, heading, row, scratch } from './timing.mjs';

/** @template T @param {number} length @param {(at: number) => T} make */
const many = (length, make) => Array.from({ length }, (_, at) => make(at));
const slug = (/** @type {number} */ number) => [...String(number)].map((digit) => 'bdfgklmnpr'[Number(digit)]).join('a');

// An app of any size. `/SIZE/` links to that many pages, `/tall/PIXELS` is one long page and `/rows/ROWS` is private.
let shade = 'navy';
const app = http.createServer(({ url = '', method, headers }, response) => {
  const [, first, second] = url.split('/');
  const show = (/** @type {string} */ main, links = 0) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<!doctype html>
    <html lang=en><title>Page ${url}</title><nav>${many(links, (at) => `<a href="/${first}/${slug(at)}">Topic ${at}</a> `).join('')}</nav>
    <main><h1>Page ${url}</h1>${main}</main>`);
  if (first === 'tall') return show(`<p>${'Words about tea. '.repeat(Number(second) / 2)}<p><button style="color: ${shade}">Buy</button>`);
  if (method === 'POST') return response.writeHead(303, { 'Set-Cookie': 'in=1', Location: url }).end();
  if (first === 'rows' && !headers.cookie) return show('<form method=post><input name=user><input type=password name=password><button>Sign in</button></form>');
  if (first === 'rows') return show(`<a href=/logout>Sign out</a><table>${many(Number(second), (at) => `<tr><td>${at}<td>Tea<td><a href=#>Open</a>`).join('')}</table>`);
  if (!Number(first)) return response.writeHead(404).end();
  show(`<p>${'Words about tea. '.repeat(60)}<p><button onclick="this.nextSibling.value++">Add</button><output>0</output>`, Number(first) - 1);
});
await once(app.listen(0, '127.0.0.1').unref(), 'listening');
const origin = `http://127.0.0.1:${app.address().port}`;

/** @param {string} program @param {...(string | number)} args */
async function run(program, ...args) {
  const child = spawn(program, args.map(String), { cwd: scratch, stdio: ['ignore', 'ignore', 'pipe'] });
  const [said, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  assert(code === 0 || (code === 1 && args[0] === 'run'), `${args.join(' ')}\n${said.join('')}`);
}
const cli = run.bind(null, tester);
const example = process.env.LIBRARY ?? build('examples/library', '--example', 'library');
/** @param {string} job @param {string} subject */
const library = (job, subject, settings = {}) => run(example, job, subject, JSON.stringify(settings));

const server = await start('serve', '--port', '0');
/** @param {string} path */
const read = async (path) => (await fetch(`${server.origin}/api/${path}`, { headers: { Authorization: `Bearer ${SECRET}` } })).text();
/** @param {object} job */
async function rest(job) {
  const { testId } = await ask(server, 'test/start', job);
  await read(`test/${testId}/events`);
  const { status, error } = await ask(server, `test/${testId}/status`);
  assert.equal(status, 'completed', error);
  return testId;
}

const agent = new Client({ name: 'bench', version: '1' });
await agent.connect(new StdioClientTransport({ command: tester, args: ['mcp'], cwd: scratch }));
/** @param {string} name @param {Record<string, unknown>} settings */
async function mcp(name, settings) {
  const { isError, content } = await agent.callTool({ name, arguments: settings }, undefined, { timeout: 600_000 });
  assert(!isError, content[0].text);
}

/** @param {number} count */
function savePlan(count) {
  const steps = [{ action: 'navigate', value: '/1/' }, { action: 'click', target: 'button' }];
  const assertions = [{ type: 'text_contains', target: 'output', expected: '1' }];
  fs.writeFileSync(`${scratch}/plan.json`, JSON.stringify(many(count, (at) => ({ name: `Adding ${at}`, steps, assertions }))));
}
const prompt = (/** @type {number} */ steps) => many(steps / 2, (at) => `Click "Add". Verify "${at + 1}" is shown.`).join(' ');
const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH ?? '/usr/bin/chromium-headless-shell' });

const one = `${origin}/1/`;
const play = () => cli('test', 'plan.json', '--url', one);
const latestRun = () => fs.readdirSync(`${scratch}/reports`).filter((name) => /^\d/.test(name)).sort().at(-1);
let stored = '';

/**
 * A crawl through each interface, with the same settings.
 * @param {'discover' | 'audit'} kind @param {(size: number) => object} settingsOf @param {(size: number) => string} [urlOf]
 * @returns {Record<string, Work>}
 */
function crawls(kind, settingsOf, urlOf = (size) => `${origin}/${size}/`) {
  return {
    CLI(size) {
      fs.writeFileSync(`${scratch}/settings.json`, JSON.stringify(settingsOf(size)));
      return cli(kind === 'audit' ? 'run' : kind, urlOf(size), '--settings', 'settings.json');
    },
    Library: (size) => library(kind, urlOf(size), settingsOf(size)),
    REST: (size) => rest({ kind, url: urlOf(size), config: settingsOf(size) }),
    MCP: (size) => mcp(kind, { url: urlOf(size), ...settingsOf(size) }),
  };
}
const audits = crawls('audit', (maxPages) => ({ maxPages, noScenarios: true, noReuse: true }));
const comparisons = crawls('audit', () => ({ only: ['visual'], noScenarios: true, noReuse: true }), (pixels) => `${origin}/tall/${pixels}`);
const credentials = { username: 'qa', password: 'for-the-bench' };

/** @typedef {(size: number, url: string) => unknown} Work */
/** @type {Record<string, { unit: string, size: number, before?: Work, ways: Record<string, Work> }>} */
const features = {
  'sign-in': { unit: 'rows on the first page', size: 500, ways: crawls('discover', () => ({ credentials, maxPages: 1 }), (rows) => `${origin}/rows/${rows}`) },
  discover: { unit: 'pages', size: 12, ways: crawls('discover', (maxPages) => ({ maxPages })) },
  audit: { unit: 'pages', size: 6, ways: audits },
  journey: { unit: 'links', size: 6, ways: {
    CLI: (_, url) => cli('journey-audit', '--url', url),
    Library: (_, url) => library('journey', url),
    REST: (_, url) => rest({ kind: 'journey', url }),
    MCP: (_, url) => mcp('journey_audit', { url }),
  } },
  replay: { unit: 'steps', size: 10, before: (steps) => cli('test', prompt(steps), '--url', one, '--no-ai'), ways: {
    CLI: (steps) => cli('test', prompt(steps), '--url', one, '--no-ai'),
    Library: (steps) => library('test', prompt(steps), { baseUrl: one }),
    REST: (steps) => rest({ url: one, prompt: prompt(steps) }),
    MCP: (steps) => mcp('run_test', { url: one, prompt: prompt(steps) }),
  } },
  scenarios: { unit: 'scenarios', size: 6, before: savePlan, ways: {
    CLI: play,
    Library: () => library('test', 'plan.json', { baseUrl: one }),
    REST: () => rest({ url: one, files: { 'plan.scenario.json': fs.readFileSync(`${scratch}/plan.json`, 'utf8') } }),
    MCP: () => mcp('run_test', { url: one, files: ['plan.json'] }),
  } },
  export: { unit: 'scenarios', size: 6, before: (count) => (savePlan(count), play()), ways: {
    CLI: (count) => cli('export', '--output', `specs-${count}`),
    Library: (count) => library('export', `library-specs-${count}`),
  } },
  'pixel-diff': { unit: 'pixels of a page that changed', size: 3000, ways: comparisons,
    async before(pixels, url) {
      // The server has baselines of its own.
      for (const way of ['CLI', 'REST']) await comparisons[way](pixels, url);
      shade = shade === 'navy' ? 'maroon' : 'navy';
    } },
  'build-report': { unit: 'pages', size: 6,
    async before(pages, url) {
      await audits.CLI(pages, url);
      stored = await audits.REST(pages, url);
    },
    ways: {
      CLI: () => cli('report', `reports/${latestRun()}`),
      Library: () => library('report', 'report.html'),
      REST: async () => assert.match(await read(`test/${stored}/report`), /^<!doctype/i),
    } },
  'open-report': { unit: 'pages', size: 6, before: (pages, url) => cli('run', url, '--max-pages', pages, '--no-scenarios'), ways: {
    async Browser() {
      const tab = await browser.newPage();
      await tab.goto(`file://${scratch}/reports/${latestRun()}/report.html`);
      await tab.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
      await tab.close();
    },
  } },
};

heading('Feature', 'Through', 'Input', 'Time', 'On ten times as much', 'Growth');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(features)) {
  const { unit, size, before, ways } = features[name];
  const seconds = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (const amount of [size, 10 * size]) {
    await before?.(amount, `${origin}/${amount}/`);
    for (const [way, work] of Object.entries(ways)) {
      const began = performance.now();
      await work(amount, `${origin}/${amount}/`);
      seconds[way].push((performance.now() - began) / 1000);
    }
  }
  for (const [way, [small, large]] of Object.entries(seconds)) {
    row(name, way, `${size} ${unit}`, `${small.toFixed(2)} s`, `${large.toFixed(2)} s`, `${(large / small).toFixed(1)}x`);
  }
}
await Promise.all([agent.close(), browser.close()]);
process.exit();
