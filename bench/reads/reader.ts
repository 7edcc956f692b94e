import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { nodeCommand } from '@/adapters/node-command';
import { seconds } from '@/bench/frame/results';
import { chatRecord } from '@/testing/chat-records';
import { peerEnvironment } from '@/testing/peers';
import { runCli, startCli } from '@/testing/run-cli';
import { fetchedBy, fillIn } from './cases';
import type { Subjects, Viewer } from './subjects';

/** An install with its dashboard running. Times are in seconds. */
export interface Reader {
  /** Whether this viewer is let in at all. */
  allows(viewer: Viewer, url: string): boolean;
  read(viewer: Viewer, url: string): Promise<number>;
  command(line: string): Promise<number>;
  write(viewer: Viewer): Promise<void>;
  gzippedScriptBytes(url: string): Promise<number>;
  stop(): Promise<unknown>;
}

/** How React marks a part of a page that failed after the status was sent. */
const FAILED_PART = /\$RX\(|data-dgst="\d/;
const FOR_ADMINS = /^\/(metrics|settings\/|api\/v1\/(audit|retention|review-schedules))/;

/** It starts `web` alone, since a worker's hourly jobs would be timed along with whatever they met. */
export async function startReader(home: string, cwd: string): Promise<Reader> {
  const { args, env } = nodeCommand('bench/reads/print-subjects');
  const printed = execFileSync(process.execPath, [...args, home], { env: peerEnvironment(env) });
  const subjects: Record<Viewer, Subjects> = JSON.parse(printed.toString());
  const server = startCli(['web', '--port', '0'], { home, cwd });
  const [, origin] = await server.waitFor(/Dashboard +(\S+)\n/);

  async function request(viewer: Viewer, url: string, init?: RequestInit): Promise<string> {
    const { cookie, key } = subjects[viewer];
    const headers: Record<string, string> = /^\/(api|metrics)/.test(url)
      ? { authorization: `Bearer ${key}` }
      : { cookie };
    const response = await fetch(origin + fillIn(url, subjects[viewer]), { headers, redirect: 'manual', ...init });
    const text = await response.text();
    if (response.status < 400 && !FAILED_PART.test(text)) return text;
    throw new Error(`${response.status} ${text.startsWith('<') ? server.output().slice(-600) : text}`);
  }

  return {
    allows: (viewer, url) => viewer === 'admin' || !FOR_ADMINS.test(url),
    read: (viewer, url) =>
      seconds(async () => {
        await request(viewer, url);
        for (const next of fetchedBy(url)) await request(viewer, next);
      }),
    command: (line) =>
      seconds(async () => {
        const { code, stderr } = await runCli(fillIn(line, subjects.admin).split(' '), { home, cwd });
        if (code !== 0 && code !== 1) throw new Error(stderr);
      }),
    async write(viewer) {
      await request(viewer, '/api/v1/captures', {
        method: 'POST',
        body: JSON.stringify(chatRecord({ id: randomUUID() })),
      });
    },
    async gzippedScriptBytes(url) {
      const html = (await request('admin', url)).replace(/<script[^>]*noModule[^>]*>/gi, '');
      let bytes = 0;
      for (const path of new Set(html.match(/static\/chunks\/[^"\\]+\.js/g))) {
        bytes += gzipSync(await (await fetch(`${origin}/_next/${path}`)).arrayBuffer()).length;
      }
      return bytes;
    },
    stop: () => server.stop(),
  };
}
