import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import type { Sandbox, SandboxFile } from '@/core/sandbox/sandbox';
import { bubblewrap, bubblewrapObstacle, type Obstacle, UNPRIVILEGED_UID } from './bubblewrap';
import { bareHost, loopbackTargets, type NetworkRules, openNetwork, proxyVariables } from './network';
import { SANDBOX_EXEC, seatbelt } from './seatbelt';
import { type Launch, startSupervisor } from './supervisor';
import type { Layout } from './supervisor.script';
import { type Visibility, visibilityOf } from './visible-paths';

export interface SandboxOptions {
  visibility: Visibility;
  network: NetworkRules;
  disk_bytes: number;
  memory_bytes: number;
  /** Besides the basics, such as `PATH` and `HOME`. A function, since they may name places in the sandbox. */
  variables(places: Pick<Sandbox, 'root' | 'home'>): Record<string, string>;
}

export interface LocalServer {
  input: Socket;
  output: Socket;
  /** The last of what it wrote to standard error. */
  errors(): Promise<string>;
}

export interface OpenSandbox extends Sandbox {
  /** The address, as the trial sees it, at which `serve` answers. */
  origin: string;
  serve(listener: RequestListener | null): void;
  /** Gives every file and folder under `root` this time. */
  setTimes(ms: number): Promise<void>;
  /** Starts a program in the folder that is spoken to over its standard streams. */
  start(command: string[], env: Record<string, string>): Promise<LocalServer>;
}

const GIT_SETTINGS = '[user]\n\tname = Agent\n\temail = agent@localhost\n[init]\n\tdefaultBranch = main\n';

/** How long a command that was killed may take to be reported, before the whole sandbox is ended. */
const KILL_MS = 10_000;

let isSwitchedOff = false;

/** For `--no-sandbox`. It holds for this process alone, and is stored with no run. */
export function switchSandboxOff(): void {
  isSwitchedOff = true;
}

export function isSandboxOff(): boolean {
  return isSwitchedOff;
}

/** Null if this machine can start a sandbox. */
export async function sandboxObstacle(): Promise<Obstacle | null> {
  if (process.platform === 'linux') return bubblewrapObstacle(visibilityOf([], []));
  if (process.platform === 'darwin' && existsSync(SANDBOX_EXEC)) return null;
  return { cause: 'there is none for this system', remedy: 'Run Skillgauge on Linux, as with: wsl --install' };
}

export async function requireSandbox(): Promise<void> {
  const obstacle = isSwitchedOff ? null : await sandboxObstacle();
  if (obstacle === null) return;
  const need = 'This benchmark runs commands, so it needs a sandbox';
  throw new SkillgaugeError('unavailable', `${need}, and ${obstacle.cause}. ${obstacle.remedy}`);
}

function layoutFor({ disk_bytes, memory_bytes }: SandboxOptions): Layout {
  const isolated = process.platform === 'linux' && !isSwitchedOff;
  const root = isolated ? '/trial' : join(realpathSync(tmpdir()), `skillgauge-trial-${randomUUID()}`);
  const uid = isolated && process.getuid?.() === 0 ? UNPRIVILEGED_UID : null;
  const scratch = isolated ? '/tmp' : join(root, 'tmp');
  const [folder, home] = [join(root, 'work'), join(root, 'home')];
  return { root, folder, home, scratch, disk_bytes, memory_bytes, isolated, uid };
}

function launchFor({ visibility, network }: SandboxOptions, { root, disk_bytes }: Layout, port: number): Launch {
  if (isSwitchedOff) return { command: [] };
  if (process.platform === 'linux') return bubblewrap(visibility, disk_bytes);
  return seatbelt(visibility, root, [port, ...loopbackTargets(network.hosts).map((url) => Number(url.port))]);
}

/** The files by which programs learn who and where they are, and the commands of the Node that runs Skillgauge. */
function basicFiles({ root, home, isolated, uid }: Layout): SandboxFile[] {
  const [user, group] = [uid ?? process.getuid?.(), uid ?? process.getgid?.()];
  const npm = join(dirname(process.execPath), '../lib/node_modules/npm/bin');
  const commands = Object.entries({ node: [], npm: [join(npm, 'npm-cli.js')], npx: [join(npm, 'npx-cli.js')] })
    .filter(([, args]) => args.every(existsSync))
    .map(([name, args]) => {
      const words = [process.execPath, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
      return { path: join(root, 'bin', name), content: `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, executable: true };
    });
  const identity = [
    { path: '/etc/passwd', content: `agent:x:${user}:${group}:Agent:${home}:/bin/bash\n` },
    { path: '/etc/group', content: `agent:x:${group}:\n` },
    { path: '/etc/hosts', content: '127.0.0.1 localhost trial\n' },
  ];
  return [...commands, { path: join(home, '.gitconfig'), content: GIT_SETTINGS }, ...(isolated ? identity : [])];
}

/** Root becomes another user, who could not read a script that is root's alone. The trial gets a copy of such a file. */
function privateScripts({ programs }: Visibility): SandboxFile[] {
  return programs.flatMap((path) => {
    const stats = statSync(path);
    const isPrivate = ((stats.mode >> 6) & 0o5 & ~stats.mode) !== 0;
    if (!isPrivate || !stats.isFile() || stats.size > LIMITS.inputFileBytes) return [];
    return { path, content: readFileSync(path), executable: (stats.mode & 0o100) !== 0 };
  });
}

export async function openSandbox(given: SandboxOptions): Promise<OpenSandbox> {
  const layout = layoutFor(given);
  const copies = layout.uid === null ? [] : privateScripts(given.visibility);
  const programs = given.visibility.programs.filter((path) => !copies.some((copy) => copy.path === path));
  const options = { ...given, visibility: { ...given.visibility, programs } };
  const { root, folder, home, scratch, isolated } = layout;
  const network = openNetwork(options.network);
  // Without a network of its own, the trial's port is one of this machine's.
  const own = isolated ? null : createServer(network.accept).listen(0, '127.0.0.1');
  if (own) await once(own, 'listening');
  let port = own ? (own.address() as AddressInfo).port : 0;
  const servers: { close(): void }[] = own ? [own] : [];
  const { ask, close: endSupervisor } = startSupervisor(launchFor(options, layout, port));

  async function close(): Promise<void> {
    for (const server of servers) server.close();
    network.close();
    await endSupervisor();
  }

  async function listen(host: string, wanted: number, accept: (socket: Socket) => void): Promise<number> {
    const { value, handles } = await ask('listen', host, wanted);
    servers.push((handles[0] as Server).on('connection', accept));
    return value;
  }

  try {
    await ask('open', layout);
    if (isolated) {
      const targets = loopbackTargets(options.network.hosts).map((url) => {
        const host = url.hostname === 'localhost' ? '127.0.0.1' : bareHost(url.hostname);
        return [`${host} ${url.port}`, { host, url }] as const;
      });
      for (const { host, url } of new Map(targets).values())
        await listen(host, Number(url.port), (socket) => network.forward(socket, url));
      port = await listen('127.0.0.1', 0, network.accept);
    }
    const { variables, links, path: visible } = options.visibility;
    const path = [
      join(root, 'bin'),
      ...(isSwitchedOff ? [process.env.PATH] : []),
      ...visible,
      join(home, '.local/bin'),
    ];
    // The system's folders are read-only, so `npm install --global` installs into the trial's own.
    const defaults = { LANG: 'C.UTF-8', NPM_CONFIG_PREFIX: root, ...variables };
    const basics = { PATH: path.join(delimiter), HOME: home, TMPDIR: scratch, USER: 'agent', SHELL: '/bin/bash' };
    const proxy = isSwitchedOff ? {} : proxyVariables(options.network.hosts, `http://127.0.0.1:${port}`);
    await ask('setVariables', { ...defaults, ...options.variables(layout), ...basics, ...proxy });
    await ask('write', [...basicFiles(layout), ...copies], false);
    await ask('link', links);
  } catch (error) {
    await close();
    throw error;
  }

  return {
    root,
    folder,
    home,
    origin: `http://127.0.0.1:${port}`,
    serve: network.serve,
    async run(command, commandOptions, signal) {
      signal?.throwIfAborted();
      const running = ask('run', command, commandOptions);
      let timer: NodeJS.Timeout | undefined;
      const kill = (): void => {
        ask('kill', running.id).catch(() => {});
        timer = setTimeout(close, KILL_MS);
      };
      signal?.addEventListener('abort', kill);
      try {
        return (await running).value;
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', kill);
      }
    },
    async start(command, env) {
      const { value: id, handles } = await ask('start', command, env);
      const [input, output] = (handles as Socket[]).map((socket) => socket.on('error', () => {})) as [Socket, Socket];
      servers.push({ close: () => input.destroy() }, { close: () => output.destroy() });
      return { input, output, errors: async () => (await ask('errorsOf', id)).value };
    },
    write: async (files, replace = false) => (await ask('write', files, replace)).value,
    read: async (path, mostBytes) => (await ask('read', path, mostBytes)).value,
    setTimes: async (ms) => (await ask('setTimes', ms)).value,
    mark: async () => (await ask('mark')).value,
    changes: async () => (await ask('changes')).value,
    endProcesses: async () => (await ask('endProcesses')).value,
    close,
  };
}
