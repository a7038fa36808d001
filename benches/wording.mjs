// Runs the sets of plain-language tests in tests/ on the five sites with no model. With --broken, each test's feature is broken by
// a proxy, and every test must fail. The tests write to the sites.
//
//   node benches/wording.mjs [--broken] [SET...]
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import faults from './faults.mjs';
import { buildTester, here, scratch, site } from './timing.mjs';

const { values: { broken }, positionals } = parseArgs({ allowPositionals: true, options: { broken: { type: 'boolean' } } });
const tester = buildTester();

/** @returns {Promise<{ name: string, status: string, reason: string, test: { file: string } }[]>} */
function run(path, url, flags = []) {
  const env = { ...process.env, URL: url, PASSWORD: 'Tester-pass-1', RUN: `r${Date.now()}`, TESTER_BLOCK_EXTERNAL: '1' };
  const args = ['test', path, '--url', url, '--no-ai', '--json', ...flags];
  return new Promise((resolve, reject) => {
    execFile(tester, args, { cwd: scratch, env, maxBuffer: 1 << 28 }, (_, out, said) => (out ? resolve(JSON.parse(out).scenarios) : reject(new Error(said))));
  });
}

/** A proxy for one site that plants one fault. */
async function faultyProxy(origin, fault) {
  const proxy = http.createServer(async (asked, answer) => {
    const url = new URL(asked.url, origin);
    if (url.origin !== origin) return answer.writeHead(403).end();
    if (url.pathname === '/deaf.js') {
      const selector = JSON.stringify(decodeURIComponent(url.search.slice(1)));
      return answer.writeHead(200, { 'content-type': 'text/javascript' }).end(`addEventListener('input', (event) => event.target.matches(${selector}) && event.stopPropagation(), true)`);
    }
    const { status, location, body, address, request, response } = fault.on.test(`${asked.method} ${url.pathname}${url.search}`) ? fault : {};
    const edit = (bytes, change) => (change ? Buffer.from(bytes.toString().replace(...change)) : bytes);
    const sent = edit(await buffer(asked), request);
    if (status) return answer.writeHead(status, location ? { location } : { 'content-type': 'application/json' }).end(body);
    const headers = { ...asked.headers, 'accept-encoding': 'identity', 'content-length': sent.length };
    // A stream of events would never end by itself.
    const left = new AbortController();
    answer.on('close', () => left.abort());
    http.request(new URL(address ?? url, origin), { method: asked.method, headers, signal: left.signal }, async (real) => {
      real.on('error', () => answer.destroy());
      if (!response) return real.pipe(answer.writeHead(real.statusCode, real.headers));
      const bytes = edit(await buffer(real).catch(() => Buffer.alloc(0)), response);
      delete real.headers['transfer-encoding'];
      answer.writeHead(real.statusCode, { ...real.headers, 'content-length': bytes.length }).end(bytes);
    }).on('error', () => answer.destroy()).end(sent);
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  return proxy;
}

for (const set of positionals.length ? positionals : broken ? ['01'] : readdirSync(`${here}/tests`)) {
  const results = [];
  for (const name of ['pydocs', 'gitea', 'django', 'wordpress', 'pocketbase']) {
    const { url } = site(name);
    // This also learns the steps, so the broken site meets a replay.
    const healthy = await run(`${here}/tests/${set}/${name}`, url);
    results.push(...(!broken ? healthy : await Promise.all(healthy.map(async (test) => {
      if (test.status !== 'passed') return { ...test, status: 'not passing when healthy' };
      const proxy = await faultyProxy(url, faults[test.name]);
      const all = await run(test.test.file, url, ['--proxy', `http://127.0.0.1:${proxy.address().port}`]);
      proxy.close().closeAllConnections();
      return all.find((one) => one.name === test.name);
    }))));
  }
  const wanted = broken ? 'failed' : 'passed';
  for (const { name, status, reason } of results.filter((result) => broken || result.status !== wanted)) {
    console.log(`${status}: ${name}: ${reason?.replace(`${here}/`, '').slice(0, 320) ?? ''}`);
  }
  console.log(`${set}: ${results.filter(({ status }) => status === wanted).length} of ${results.length} ${wanted}\n`);
}
