import { isSampleData } from '@/adapters/env';

/** A command to suggest, as it can be pasted: the demo's runs and proposals are only found with `--demo`. */
export function nextCommand(args: string): string {
  return `skillgauge ${isSampleData() ? '--demo ' : ''}${args}`;
}
