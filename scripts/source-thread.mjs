// Runs a TypeScript entry in a worker thread. On Node 20 a thread inherits no module loader.
import { fileURLToPath, pathToFileURL } from 'node:url';
import { register } from 'tsx/esm/api';

register({ tsconfig: fileURLToPath(new URL('../tsconfig.json', import.meta.url)) });
// A thread of a pool is called through its default export.
export default (await import(pathToFileURL(process.argv[2]).href)).default;
