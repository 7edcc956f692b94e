// Bundles the command line, its threads and the watchdog into dist/. Libraries go in too: loading them file by file
// is most of a short command's time.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, type Plugin, transform } from 'esbuild';
import { ROUTES } from '@/app/_server/api/router';
import manifest from '@/package.json';
import { licenceNotices } from './licence-notices';

const SOURCE_FOLDERS = ['adapters', 'cli', 'demo', 'gateway', 'services', 'worker'];

function entriesNamed(pattern: RegExp): { in: string; out: string }[] {
  return SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => pattern.test(file))
      .map((file) => ({ in: `${folder}/${file}`, out: `${folder}/${file.slice(0, -'.ts'.length)}` })),
  );
}

/**
 * A CommonJS module that is split off into a chunk keeps only its default export. AWS's and Google's libraries for
 * credentials `import()` such modules and take their named exports, so theirs are not split off.
 */
const keepWhole: Plugin = {
  name: 'keep-whole',
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.(?:@aws-sdk|@smithy|gaxios)\b.*\.js$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('import(')) return undefined;
      return { contents: (await transform(source, { supported: { 'dynamic-import': false } })).code };
    }),
};

/** `z.locales` holds zod's messages in some sixty languages, which every command would load and none uses. */
const englishOnly: Plugin = {
  name: 'english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [{ in: 'cli/main.ts', out: 'skillgauge' }, ...entriesNamed(/\.(thread|process)\.ts$/)],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  plugins: [keepWhole, englishOnly],
  // Less text is compiled sooner. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // write-file-atomic reads `__filename`, which a bundled module does not have.
  // jsonc-parser loads its parts through a `require` that a bundler cannot follow.
  // node-sqlite3-wasm reads a WebAssembly file that lies beside it.
  // tinypool starts its threads from a file that lies beside it.
  external: [...manifest.unbundledDependencies, 'pg-native'],
  // Bundled CommonJS libraries still call `require` for Node's own modules.
  banner: {
    js: `#!/usr/bin/env node
import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`,
  },
  logLevel: 'warning',
}).catch(() => process.exit(1));
// A script is piped into another Node, so it shares no chunk.
await build({ entryPoints: entriesNamed(/\.script\.ts$/), outdir: 'dist', bundle: true, platform: 'node' });
chmodSync('dist/skillgauge.js', 0o755);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices());
// The server labels requests by these patterns, in cli/serving/observe-requests.ts.
const apiRoutes = ROUTES.map(({ page, pattern }) => ({ page, regex: pattern.source }));
writeFileSync('dist/api-routes.json', JSON.stringify(apiRoutes));
