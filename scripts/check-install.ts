// Installs Skillgauge as a user would, in empty folders outside the checkout, and tries `demo`, `import` and `run` there.
// Usage: npm run check:install [-- WAY...], with the ways tarball, global and git. The last installs the newest commit.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { packagePath } from '@/adapters/package-files';
import manifest from '@/package.json';
import { tempFolder } from '@/testing/temp-folder';
import { tryInstalled } from './try-installed';

interface Packed {
  filename: string;
  size: number;
  unpackedSize: number;
  files: { path: string }[];
}

const UNWANTED = /(^|\/)(cache|fixtures|node_modules|\.env[^/]*)(\/|$)|\.(test|spec)\.|\.map$|\.tsx?$/;

const root = tempFolder();
process.env.SKILLGAUGE_TEST_FOLDER = root;
// The install from git compiles again only what differs from this checkout's build.
process.env.SKILLGAUGE_BUILD_CACHE = packagePath('.next/cache');

async function npm(cwd: string, ...args: string[]): Promise<string> {
  // `npm run` exports this checkout's own settings, which a user's install does not have.
  const own = /^npm_(?!config_(registry|cache|cafile|userconfig)$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !own.test(name))) as NodeJS.ProcessEnv;
  return (await promisify(execFile)('npm', args, { cwd, env, maxBuffer: Infinity })).stdout;
}

async function pack(): Promise<string> {
  const [packed]: [Packed] = JSON.parse(await npm(packagePath(), 'pack', '--json', '--pack-destination', root));
  const { filename, size, unpackedSize, files } = packed;
  const tarball = join(root, filename);
  assert.deepEqual(
    files.filter(({ path }) => UNWANTED.test(path)),
    [],
  );
  const content = execFileSync('tar', ['-xzOf', tarball], { maxBuffer: 2 * unpackedSize });
  const namesCheckout = ['"', '/'].some((end) => content.includes(`"${packagePath()}${end}`));
  assert.ok(!namesCheckout, 'The tarball names the folder that it was built in.');
  const read = (path: string): string =>
    execFileSync('tar', ['-xzOf', tarball, `package/${path}`], { encoding: 'utf8', maxBuffer: unpackedSize });
  assert.deepEqual(Object.keys(JSON.parse(read('package.json')).dependencies), manifest.unbundledDependencies);
  assert.deepEqual(
    JSON.parse(readFileSync(packagePath('package.json'), 'utf8')),
    manifest,
    'Packing changed package.json.',
  );
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  for (const [name, version] of Object.entries(manifest.dependencies))
    assert.ok(notices.includes(`\n${name} ${version} (`), `The tarball lacks the licence of ${name}.`);
  const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
  console.log(`${filename}: ${megabytes(size)}, ${megabytes(unpackedSize)} unpacked, ${files.length} files`);
  return tarball;
}

let packedFile: Promise<string> | undefined;
const tarball = (): Promise<string> => (packedFile ??= pack());

const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

async function installInProject(folder: string, source: string): Promise<string> {
  writeFileSync(join(folder, 'package.json'), '{"private": true}');
  await npm(folder, ...INSTALL, source);
  return join(folder, 'node_modules/.bin/skillgauge');
}

/** Each installs into the folder, and returns the program. */
const WAYS: Record<string, (folder: string) => Promise<string>> = {
  tarball: async (folder) => installInProject(folder, await tarball()),
  async global(folder) {
    await npm(folder, ...INSTALL, '--global', '--prefix', folder, '--ignore-scripts', await tarball());
    return join(folder, 'bin/skillgauge');
  },
  git: (folder) => installInProject(folder, `git+${pathToFileURL(packagePath())}`),
};

async function check(way: string): Promise<void> {
  const install = WAYS[way] ?? assert.fail(`Unknown way "${way}". Use ${Object.keys(WAYS).join(', ')}.`);
  const [folder, started] = [join(root, `${way} install`), Date.now()];
  mkdirSync(folder);
  await tryInstalled(await install(folder), folder);
  console.log(`${way}: demo, import and run work (${Math.round((Date.now() - started) / 1000)} s)`);
}

await Promise.all(
  (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)).map((way) =>
    check(way).catch((error: unknown) => {
      console.error(`${way} failed:`, error);
      process.exitCode = 1;
    }),
  ),
);
rmSync(root, { recursive: true, force: true, maxRetries: 10 });
