// Installs and builds whatever is missing or out of date. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE_FOLDERS = ['adapters', 'app', 'cli', 'components', 'core', 'db', 'demo', 'gateway', 'services', 'worker'];
const BUILD_FILES = [
  'package.json',
  'package-lock.json',
  'next.config.ts',
  'instrumentation-client.ts',
  'postcss.config.mjs',
  'scripts/build-cli.ts',
];
const SERVER_FILES = '.next/required-server-files.json';
const STAMP = 'dist/sources.sha256';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(2);
}

/** Output goes to stderr, which leaves stdout to the command that follows. @type {(what: string, args: string[]) => void} */
function step(what, args) {
  console.error(`${what}…`);
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  if (spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2], env }).status !== 0) fail(`${what} failed.`);
}

/** @type {() => boolean} */
function isInstalled() {
  return Object.entries({ ...manifest.dependencies, ...manifest.devDependencies }).every(([name, version]) => {
    const file = `node_modules/${name}/package.json`;
    return existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).version === version;
  });
}

/** @type {() => string} */
function hashSources() {
  const files = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...files, ...BUILD_FILES].sort()) {
    if (!/\.test\.tsx?$/.test(file) && statSync(file).isFile()) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  fail(`Skillgauge needs Node ${manifest.engines.node}. This is Node ${process.versions.node}.`);
}

if (!isInstalled()) {
  const { npm_lifecycle_event: event, npm_command: command, npm_config_global: isGlobal } = process.env;
  if (event === 'prepare' && command !== 'pack' && command !== 'link') {
    // npm would report success, and leave no program.
    if (isGlobal === 'true') fail('npm cannot build Skillgauge in a global install. Run "npm pack", and install that.');
    // This is the end of an install that left out the build tools, and wants no build.
    process.exit(0);
  }
  const npm = process.env.npm_execpath ?? fail('Run this through npm: npm run build');
  step('Installing packages', [npm, 'ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund']);
}

const sources = hashSources();
if (!existsSync('.next/BUILD_ID') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  step('Building the command line', ['--import', 'tsx', 'scripts/build-cli.ts']);
  // Another checkout's `.next/cache`. Next takes from it only what it would compile from the same input.
  const cache = process.env.SKILLGAUGE_BUILD_CACHE;
  if (cache && existsSync(cache) && !existsSync('.next/cache')) cpSync(cache, '.next/cache', { recursive: true });
  step('Building the dashboard', ['node_modules/next/dist/bin/next', 'build']);
  const linked = existsSync('.next/node_modules') ? readdirSync('.next/node_modules') : [];
  if (linked.length > 0) fail(`npm pack would drop the links to ${linked.join(', ')}. Add them to transpilePackages.`);
  // Next notes the folder that it built in. Nothing needs that later, and it would ship in the tarball.
  const here = JSON.stringify(process.cwd());
  writeFileSync(SERVER_FILES, readFileSync(SERVER_FILES, 'utf8').replaceAll(here, '"."'));
  writeFileSync(STAMP, sources);
}
