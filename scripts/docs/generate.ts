import { writeFileSync } from 'node:fs';
import { generatedPages } from './generated-pages';

for (const [path, text] of await generatedPages()) writeFileSync(path, text);
