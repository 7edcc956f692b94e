import type { Command } from 'commander';
import { serveUntilInterrupted } from '@/cli/serving/serve';
import { addWebOptions } from '@/cli/serving/serve-options';

export function define(command: Command): void {
  addWebOptions(command).action(serveUntilInterrupted);
}
