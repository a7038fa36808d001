// Goes past each limit of docs/limits.md, and prints how the program ended, how soon, and with how much memory of its
// own. That memory is capped here at 1 GB, and the program caps the browser's. It needs Linux.
//
//   node limits.mjs [PATTERN]     # the cases and modes to run, such as "deep.*no-browser"
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import zlib from 'node:zlib';
import { buildTester, heading, row, scratch } from './timing.mjs';

const page = (/** @type {string} */ body) => `<!doctype html><html lang=en><title>Page</title><main><h1>Page</h1>${body}`;
/** @param {string | Buffer} body @returns {(response: http.ServerResponse) => void} */
const send = (body, headers = {}) => (response) => void response.writeHead(200, { 'Content-Type': 'text/html', ...headers }).end(body);
/** @param {string} piece @returns {(response: http.ServerResponse) => void} */
const endless = (piece) => (response) => {
  const more = () => { while (response.write(piece.repeat(1000))); };
  response.writeHead(200, { 'Content-Type': 'text/html' }).on('drain', more).write(page(''));
  more();
};
const urlset = (/** @type {string} */ inside) => `<urlset>${inside}</urlset>`;

/** What `/heavy` answers. For a sitemap, robots.txt names it. @type {Record<string, () => (response: http.ServerResponse) => void>} */
const cases = {
  'page of 60 MB': () => send(page(`<!--${'x'.repeat(60 << 20)}-->`)),
  'page without end': () => endless('<p>Words and more words.'),
  'page that unpacks to 300 MB': () => send(zlib.gzipSync(page(' '.repeat(300 << 20))), { 'Content-Encoding': 'gzip' }),
  '100,000 elements': () => send(page('<p>Text <b>bold</b>'.repeat(50_000))),
  '400,000 elements': () => send(page(`<div hidden>${'<br>'.repeat(400_000)}`)),
  '2,000,000 elements': () => send(page('<br>'.repeat(2_000_000))),
  '12,000,000 elements': () => send(page('<br>'.repeat(12_000_000))),
  '50,000 attributes': () => send(page(`<p ${Array.from({ length: 50_000 }, (_, n) => `a${n}=1`).join(' ')}>`)),
  '50,000 links': () => send(page(Array.from({ length: 50_000 }, (_, n) => `<a href=/p${n}>${n}</a>`).join(' '))),
  'deep markup, 400': () => send(page('<div role=button>Text'.repeat(400))),
  'deep and wide': () => send(page('<div>'.repeat(1400) + '<button></button>'.repeat(250_000))),
  'deep markup, 200,000': () => send(page('<div role=button>Text'.repeat(200_000))),
  'unclosed tags that reopen 20,000,000 times': () => send(page(`<p>${Array.from({ length: 400 }, (_, n) => `<b id=b${n}>`).join('')}${'<p>x'.repeat(50_000)}`)),
  'deep by script, 2,000': () => send(page('<script>let at = document.body; for (let n = 0; n < 2000; n++) (at = at.appendChild(document.createElement("div"))).role = "button", at.append("x")</script>')),
  'deep by script, 50,000': () => send(page('<script>let first = document.createElement("div"), at = first; for (let n = 0; n < 50000; n++) at = at.appendChild(document.createElement("div")); first.hidden = true; document.body.append(first)</script>')),
  'redirects without end': () => (response) => void response.writeHead(302, { Location: `/heavy?${Math.random()}` }).end(),
  'script without end': () => send(page('<script>for (;;);</script>')),
  'memory without end': () => send(page('<script>for (const kept = []; ;) kept.push(new Uint8Array(1 << 26).fill(1))</script>')),
  'console flood': () => send(page('<script>for (let n = 0; n < 2000; n++) console.error(n + "x".repeat(500000))</script>')),
  'title of 30 MB': () => send(`<title>${'x '.repeat(15 << 20)}</title><h1>Page</h1>`),
  'page of 1,000,000 by 10,000,000 pixels': () => send(page('<div style="width: 1000000px; height: 10000000px; background: teal"></div>')),
  'sitemap that unpacks to 2 GB': () => send(Buffer.concat(Array(2000).fill(zlib.gzipSync(' '.repeat(1 << 20))))),
  'sitemap of 1,500,000 addresses': () => send(urlset(Array.from({ length: 1_500_000 }, (_, n) => `<url><loc>/${n}</loc></url>`).join(''))),
  'sitemap, deep': () => send(urlset('<a>'.repeat(15_000_000))),
};
const modes = { 'no-browser': ['discover', '--no-browser'], browser: ['run', '--no-scenarios', '--no-reuse', '--skip', 'performance'] };

const [tester, wanted] = [buildTester(), new RegExp(process.argv[2] ?? '')];
heading('Case', 'Mode', 'Exit', 'Time', 'Own memory', 'What it said');
for (const [name, make] of Object.entries(cases)) {
  for (const [mode, args] of Object.entries(modes).filter(([mode]) => wanted.test(`${name}; ${mode}`))) {
    const heavy = make();
    const isSitemap = name.startsWith('sitemap');
    const server = http.createServer(({ url = '' }, response) => {
      if (url.startsWith('/heavy')) heavy(response);
      else if (url === '/robots.txt') response.end(isSitemap ? `Sitemap: ${origin}/heavy` : '');
      else send(page(isSitemap ? 'Home' : '<a href=/heavy>Next</a>'))(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const origin = `http://127.0.0.1:${server.address().port}`;

    const began = performance.now();
    const command = ['-c', 'ulimit -Sd 1000000; exec "$@"', 'sh', tester, ...args, origin, '--json', '--max-pages', '2'];
    const child = spawn('sh', command, { cwd: scratch, timeout: Number(process.env.PATIENCE ?? 120_000), killSignal: 'SIGKILL' });
    let peak = 0;
    const watch = setInterval(() => fs.readFile(`/proc/${child.pid}/status`, 'utf8', (_, status) => (peak = Number(status?.match(/VmHWM:\s+(\d+)/)?.[1] ?? peak))), 20);
    const [output, errors, [code, signal]] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'exit')]);
    clearInterval(watch);
    server.close().closeAllConnections();

    let said = errors.join('');
    if (output.length) {
      const results = JSON.parse(Buffer.concat(output).toString());
      const [map, audited] = [results.siteMap ?? results, results.pages[1]];
      said = [audited?.status, audited?.reasons ?? audited?.networkErrors, audited?.notes, map.notes, map.skipped.filter((one) => one.reason === 'tooLarge').map((one) => `tooLarge: ${one.detail}`)].flat().filter(Boolean).join(' ');
    }
    row(name, mode, signal ?? code, `${((performance.now() - began) / 1000).toFixed(1)} s`, `${(peak / 1024).toFixed(0)} MB`, said.replaceAll('\n', ' ').slice(0, 200));
  }
}
