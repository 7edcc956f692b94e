import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { addServeOptions, serveUntilInterrupted } from '@/cli/serving/serve';

export function define(command: Command): void {
  addServeOptions(command).action(serveUntilInterrupted);
  addExamples(command, ['serve', 'serve --workspace ~/agents --port 8080 --proxy-port 8081']);
}
