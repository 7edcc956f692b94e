import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Writable } from 'node:stream';
import { entryFile, packagePath, RUNS_FROM_SOURCE } from '@/adapters/package-files';
import { excerpt } from '@/core/text';
import type { Operations, Reply } from './supervisor.script';

/** How a command is wrapped so that it runs in a sandbox. `options` are written to its file descriptor 4. */
export interface Launch {
  command: string[];
  options?: string;
}

type Arguments<Name extends keyof Operations> =
  Parameters<Operations[Name]> extends [number, ...infer Rest] ? Rest : [];

export interface Answer<Name extends keyof Operations> {
  value: Awaited<ReturnType<Operations[Name]>>;
  /** The sockets that came with it. */
  handles: unknown[];
}

export interface Supervisor {
  /** `id` names the request in a later `kill`. */
  ask<Name extends keyof Operations>(name: Name, ...args: Arguments<Name>): Promise<Answer<Name>> & { id: number };
  close(): Promise<void>;
}

/** For a supervisor that does not end when asked to. */
const EXIT_TIMEOUT_MS = 10_000;

let script: string | undefined;

/** One file that needs no other, since the sandbox does not see where Skillgauge is installed. */
function supervisorScript(): string {
  const entry = entryFile('adapters/sandbox/supervisor.script');
  if (!RUNS_FROM_SOURCE) return readFileSync(entry, 'utf8');
  const esbuild: typeof import('esbuild') = createRequire(packagePath('package.json'))('esbuild');
  return (
    esbuild.buildSync({ entryPoints: [entry], bundle: true, platform: 'node', write: false }).outputFiles[0]?.text ?? ''
  );
}

export function startSupervisor({ command, options }: Launch): Supervisor {
  script ??= supervisorScript();
  const [program = '', ...args] = [...command, process.execPath, '-'];
  // Detached, so that Ctrl-C reaches Skillgauge alone, which then ends the trial in order.
  const child = spawn(program, args, {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' } as unknown as NodeJS.ProcessEnv,
    stdio: ['pipe', 'ignore', 'pipe', 'ipc', options === undefined ? 'ignore' : 'pipe'],
    serialization: 'advanced',
    detached: true,
  });
  child.stdin?.on('error', () => {}).end(script);
  (child.stdio[4] as Writable | null)?.on('error', () => {}).end(options);

  const waiting = new Map<number, { handles: unknown[]; resolve(answer: never): void; reject(error: Error): void }>();
  let [lastId, errors] = [0, ''];
  let ending: Error | null = null;
  child.stderr?.on('data', (chunk: Buffer) => {
    errors = `${errors}${chunk}`.slice(-2000);
  });
  child.on('message', ({ id, result, error }: Reply, handle: unknown) => {
    const request = waiting.get(id);
    if (handle) return void request?.handles.push(handle);
    waiting.delete(id);
    if (result) request?.resolve({ value: result.value, handles: request.handles } as never);
    else request?.reject(new Error(error));
  });
  const ended = new Promise<void>((resolve) => {
    const end = (reason: string): void => {
      ending ??= new Error(`The sandbox has ended: ${excerpt(errors, 400) || reason}`);
      for (const { reject } of waiting.values()) reject(ending);
      resolve();
    };
    child.on('error', (error) => child.pid === undefined && end(error.message));
    child.on('exit', () => setImmediate(end, 'its processes were killed'));
  });

  return {
    ask(name, ...args) {
      const id = ++lastId;
      const answer = new Promise<never>((resolve, reject) => {
        if (ending) return reject(ending);
        waiting.set(id, { handles: [], resolve, reject });
        child.send({ id, name, args }, () => {});
      });
      return Object.assign(answer, { id });
    },
    async close() {
      // With namespaces, the kernel clears up, and need not wait for the supervisor.
      if (options !== undefined) child.kill('SIGKILL');
      else if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill('SIGKILL'), EXIT_TIMEOUT_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}
