// The build holds most libraries, so a tarball or an image need not install them again. This takes those out of
// package.json. With `prepare` it does so only while npm packs, and `undo` puts them back afterwards.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const WHOLE = '.package.whole.json';
const SLIM = '.package.slim.json';
const step = process.argv[2];

if (existsSync(WHOLE)) renameSync(WHOLE, 'package.json');

if (step === undefined || (step === 'prepare' && process.env.npm_command === 'pack')) {
  const text = readFileSync('package.json', 'utf8');
  const manifest = JSON.parse(text);
  const kept = manifest.unbundledDependencies.map((name) => [name, manifest.dependencies[name]]);
  writeFileSync(WHOLE, text);
  // Renamed into place, since other programs may be reading package.json.
  writeFileSync(SLIM, `${JSON.stringify({ ...manifest, dependencies: Object.fromEntries(kept) }, null, 2)}\n`);
  renameSync(SLIM, 'package.json');
}
