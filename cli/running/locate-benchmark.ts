import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { SkillgaugeError } from '@/core/errors';

/** A benchmark file from the current folder, or else from the workspace. */
export function locateBenchmark(file: string | undefined): string {
  if (file === undefined)
    throw new SkillgaugeError('invalid', 'Name a benchmark file, such as: skillgauge run benchmark.yaml');
  return existsSync(file) ? resolve(file) : resolve(workspaceRoot(), file);
}
