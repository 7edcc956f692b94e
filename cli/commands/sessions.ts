import type { Command } from 'commander';
import { addExamples } from '@/cli/options';

export function define(command: Command): void {
  addExamples(command, ['sessions list']);
}
