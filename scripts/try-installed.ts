import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockProvider } from '@/testing/mock-provider';
import { type CliOptions, type CliResult, runCli } from '@/testing/run-cli';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

const BENCHMARK =
  'model: gpt-5.4-mini\nprompts: [{ text: Hello, asserts: [{ type: response_contains, value: fine }] }]';

async function succeeds(command: Promise<CliResult>): Promise<CliResult> {
  const result = await command;
  assert.equal(result.code, 0, result.stderr + result.stdout);
  return result;
}

async function get(url: string | URL, headers: Record<string, string> = {}): Promise<string> {
  const response = await fetch(url, { headers, redirect: 'manual' });
  assert.equal(response.status, 200, `${url} answered ${response.status}`);
  return response.text();
}

function linksIn(text: string, pattern: RegExp, base: string | URL): URL[] {
  const links = [...text.matchAll(pattern)].map(([, link = '']) => new URL(link, base));
  assert.notEqual(links.length, 0, `${base} has no link that matches ${pattern}`);
  return links;
}

async function tryDashboard({ url, signInUrl, cli }: RunningServer): Promise<void> {
  const signedIn = await fetch(signInUrl, { redirect: 'manual' });
  const cookie = signedIn.headers.getSetCookie().map((line) => line.split(';')[0]);
  const page = await get(`${url}/skills`, { cookie: cookie.join('; ') });
  assert.match(page, /product-catalogue/);
  for (const script of linksIn(page, /<script src="([^"]+)"/g, url)) await get(script);
  const styles = linksIn(page, /rel="stylesheet" href="([^"]+)"/g, url);
  const css = await Promise.all(styles.map((style) => get(style)));
  for (const font of linksIn(css.join(), /url\("?([^)"]+\.woff2)/g, styles[0] ?? url)) await get(font);

  const created = await succeeds(cli(['--demo', 'keys', 'create', '--team', 'default', '--role', 'admin', '--json']));
  const authorization = `Bearer ${created.json().key}`;
  assert.equal(JSON.parse(await get(`${url}/api/v1/captures?limit=3`, { authorization })).items.length, 3);
}

/** Uses an installed `skillgauge` from `cwd`, with a cleared environment and a data folder of its own. */
export async function tryInstalled(program: string, cwd: string): Promise<void> {
  const options: CliOptions = { program, cwd, home: join(tempFolder(), 'my data') };
  const captures = join(cwd, 'failing.jsonl');
  const demo = await startServe({ ...options, command: 'demo' });
  try {
    await tryDashboard(demo);
    await succeeds(demo.cli(['--demo', 'run', 'skills/order-lookup/benchmark.yaml', '--queue']));
    await succeeds(demo.cli(['--demo', 'export', '--failing', '--out', captures]));
  } finally {
    await demo.stop();
  }

  assert.ok((await succeeds(runCli(['import', captures, '--json'], options))).json().imported > 0);

  const model = await startMockProvider();
  writeFileSync(join(cwd, 'benchmark.yaml'), BENCHMARK);
  const env = { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'dummy' };
  const run = await succeeds(runCli(['run', 'benchmark.yaml', '--json'], { ...options, env }).finally(model.close));
  assert.equal(run.json().score, 100);
}
