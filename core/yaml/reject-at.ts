import { z } from 'zod';
import type { Mistake } from './mistakes';
import { readYaml } from './read-yaml';

/** Throws for mistakes that came to light after a file was read, naming their lines as `readYaml` does. */
export function rejectAt(text: string, file: string, mistakes: Mistake[]): never {
  const refusal = z.unknown().transform((_, context): never => {
    for (const { path, message } of mistakes) context.addIssue({ code: 'custom', path, message });
    return z.NEVER;
  });
  return readYaml(text, file, refusal);
}
