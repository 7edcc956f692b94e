import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, enterSampleMode } from '@/adapters/env';
import { SkillgaugeError } from '@/core/errors';

export interface DemoFolders {
  home: string;
  workspace: string;
  /** Written last, so that a fill that was interrupted is not taken for a whole one. */
  filled: string;
  /** Holds a `RunningDemo` while the demo is up. */
  running: string;
}

export interface RunningDemo {
  pid: number;
  /** The variables that the example skills ask for. */
  env: Record<string, string>;
}

/** Points this process at the demo's own folders, and takes the user's provider keys out of its reach. */
export function enterDemo(): DemoFolders {
  const root = join(dataFolder(), 'skillgauge-demo');
  const within = (name: string): string => join(root, name);
  const folders = { home: within('data'), workspace: within('workspace') };
  enterSampleMode(folders);
  for (const name of Object.keys(process.env)) {
    if (/_(?:API_KEY|BASE_URL)$|^SKILLGAUGE_KEY$/.test(name)) delete process.env[name];
  }
  return { ...folders, filled: within('filled'), running: within('running.json') };
}

/** After a kill -9 the file is still there, and its process id may be another program's by now. */
export async function findRunningDemo({ running }: DemoFolders): Promise<RunningDemo | null> {
  try {
    const demo: RunningDemo = JSON.parse(readFileSync(running, 'utf8'));
    process.kill(demo.pid, 0);
    await fetch(demo.env.SHOP_URL ?? '', { method: 'HEAD', signal: AbortSignal.timeout(5000) });
    return demo;
  } catch {
    return null;
  }
}

/** For `--demo`: any command then works on the demo's data, with its shop and its model while it is running. */
export async function joinDemo(): Promise<void> {
  const folders = enterDemo();
  if (!existsSync(folders.filled)) {
    throw new SkillgaugeError('not_found', 'There is no sample data yet. Start the demo first, with: skillgauge demo');
  }
  Object.assign(process.env, (await findRunningDemo(folders))?.env);
  process.chdir(folders.workspace);
}
