import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { tempFolder } from './temp-folder';

/** Installs `name@version` outside the project, without its scripts, and gives its `node_modules`. Kept for next time. */
export function installPeer(spec: string): string {
  const folder = join(tmpdir(), `skillgauge-peers-${userInfo().username}`, spec.replace(/[^\w.-]/g, '_'));
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', spec];
    execFileSync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] });
    writeFileSync(done, '');
  }
  return join(folder, 'node_modules');
}

/** A cleared environment with a throwaway home, so that a peer finds no key and no log of yours. */
export function peerEnvironment(variables: Record<string, string> = {}): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: tempFolder(), NODE_ENV: 'production', ...variables };
}
