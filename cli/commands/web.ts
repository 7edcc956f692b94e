import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { addWebOptions, serveUntilInterrupted } from '@/cli/serving/serve';

export function define(command: Command): void {
  addWebOptions(command).action(serveUntilInterrupted);
  addExamples(command, ['web --host 0.0.0.0 --port 8080']);
}
