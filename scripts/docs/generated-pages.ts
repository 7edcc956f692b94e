import { packagePath } from '@/adapters/package-files';
import { apiReference } from './api-reference';
import { cliReference } from './cli-reference';

/** Path → what the code says that it should hold. */
export async function generatedPages(): Promise<[string, string][]> {
  return [
    [packagePath('docs', 'reference', 'cli.md'), `${await cliReference()}\n`],
    [packagePath('docs', 'reference', 'api.md'), `${apiReference()}\n`],
  ];
}
