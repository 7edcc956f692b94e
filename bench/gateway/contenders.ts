import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { nodeCommand } from '@/adapters/node-command';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { asObject } from '@/core/json';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { freePort } from '@/testing/free-port';
import { installPeer, peerEnvironment } from '@/testing/peers';
import { postgresPid } from '@/testing/processes';
import { startCli } from '@/testing/run-cli';
import { connectTo, type Target } from './load';

const POLL_MS = 10;
const START_MS = 30_000;

export interface Contender extends Target {
  /** The first is the one that relays. */
  pids: number[];
  /** Resolves once nothing of the calls so far is left to do. */
  settle(): Promise<void>;
  /** What a worker does with the stored calls, which a gateway on its own leaves undone. It runs in this process. */
  analyse?(): Promise<void>;
  stop(): Promise<unknown>;
}

function contender(child: ChildProcess, port: number): Contender {
  return { port, pids: [child.pid as number], settle: async () => {}, stop: async () => child.kill() };
}

export async function startScript(name: 'mock-provider' | 'bare-pipe', ...args: string[]): Promise<Contender> {
  const command = nodeCommand(`bench/gateway/${name}`);
  const env = peerEnvironment(command.env);
  const child = spawn(process.execPath, [...command.args, ...args], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const [port] = await once(child.stdout, 'data', { signal: AbortSignal.timeout(START_MS) });
  return contender(child, Number(String(port)));
}

export async function startPortkey(mock: Target): Promise<Contender> {
  const program = join(installPeer('@portkey-ai/gateway@1.15.2'), '@portkey-ai/gateway/build/start-server.js');
  const port = await freePort();
  const child = spawn(process.execPath, [program, `--port=${port}`, '--headless'], {
    env: peerEnvironment(),
    stdio: 'ignore',
  });
  while (!(await connectTo({ port }).catch(() => null))?.destroy()) {
    if (child.exitCode !== null) throw new Error('Portkey did not start.');
    await delay(POLL_MS);
  }
  const headers = `x-portkey-provider: openai\r\nx-portkey-custom-host: http://127.0.0.1:${mock.port}/v1\r\n`;
  return { ...contender(child, port), headers };
}

/** The database of `home` must be running. */
export async function startSkillgauge(mock: Target, home: string): Promise<Contender> {
  const url = `http://127.0.0.1:${mock.port}`;
  const env = { OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url, GOOGLE_GEMINI_BASE_URL: url };
  const proxy = startCli(['proxy', '--port', '0'], { home, env });
  const [, gateway = '', port] = await proxy.waitFor(/(http:\/\/127\.0\.0\.1:(\d+))\s/);
  return {
    port: Number(port),
    pids: [proxy.child.pid as number, postgresPid(home)],
    async settle(): Promise<void> {
      for (;;) {
        const { waiting, problem } = asObject(asObject(await (await fetch(gateway)).json()).captures);
        if (problem) throw new Error(String(problem));
        if (waiting === 0) return;
        await delay(POLL_MS);
      }
    },
    analyse: () => refreshSessions(LOCAL_ACTOR),
    stop: () => proxy.stop(),
  };
}
