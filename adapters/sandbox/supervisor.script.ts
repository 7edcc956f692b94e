// The first process of a sandbox. It does all that touches the trial's files and processes, as Skillgauge asks over
// Node's IPC channel, and clears up when that channel closes, which it does even if Skillgauge is killed outright.

import { type ChildProcess, type SendHandle, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { FileChanges } from '@/core/records/file-changes';
import type { CommandOptions, CommandResult, FoundFile, SandboxFile } from '@/core/sandbox/sandbox';
import { changesSince, type FolderState, filesIn, readFolderState } from './folder-changes';
import { findExcess } from './process-limits';
import { killGroup, killProcess, type Place, runCommand } from './run-command';
import type { Link } from './user-programs';

export interface Layout {
  root: string;
  folder: string;
  home: string;
  scratch: string;
  disk_bytes: number;
  memory_bytes: number;
  /** It has namespaces of its own, in which the kernel limits the disk and every process can be signalled. */
  isolated: boolean;
  /** The user to become, if it starts as root. */
  uid: number | null;
}

export type Request = { id: number; name: keyof Operations; args: unknown[] };
/** A reply with neither `result` nor `error` carries a socket, and another follows. */
export type Reply = { id: number; result?: { value: unknown }; error?: string };

const DISK_POLL_MS = 500;
const PROCESS_POLL_MS = 200;
/** A file system with less than this left has refused a write, or is about to. */
const FULL_BYTES = 64 * 1024;
const STDERR_KEPT = 4000;

let layout: Layout;
let place: Place;
let marked: FolderState = new Map();
const children = new Map<number, ChildProcess>();
/** Each limit for which a process was ended, in order. */
const exceeded: string[] = [];
const serverErrors = new Map<number, string>();

function isDiskFull(): boolean {
  if (layout.isolated) {
    const { bavail, bsize } = fs.statfsSync(layout.root);
    return bavail * bsize < FULL_BYTES;
  }
  let bytes = 0;
  for (const [, stats] of filesIn(layout.root, new Set())) bytes += stats.blocks * 512;
  return bytes > layout.disk_bytes;
}

function endProcesses(): void {
  for (const child of children.values()) killGroup(child);
  children.clear();
  // As process 2 of a namespace, -1 means the sandbox's processes and no others.
  if (layout.isolated && process.pid === 2) killProcess(-1);
}

function enforceLimits(): void {
  const excess = findExcess(layout.memory_bytes);
  if (!excess) return;
  exceeded.push(excess.limit);
  if (excess.pid === undefined) endProcesses();
  else killProcess(excess.pid);
}

/** Removes whatever is at a file's path, and any link or file that stands in place of one of its folders. */
function clearWay(path: string): void {
  let above = layout.root;
  for (const name of dirname(path)
    .slice(layout.root.length + 1)
    .split(sep)) {
    above = join(above, name);
    if (fs.lstatSync(above, { throwIfNoEntry: false })?.isDirectory()) fs.chmodSync(above, 0o755);
    else fs.rmSync(above, { force: true });
  }
  fs.rmSync(path, { recursive: true, force: true });
}

const absolute = (path: string): string => (isAbsolute(path) ? path : resolve(layout.folder, path));

function send(reply: Reply, handle?: SendHandle): Promise<unknown> {
  return new Promise((sent) => process.send?.(reply, handle, sent));
}

const operations = {
  open(_id: number, given: Layout): void {
    layout = given;
    // If the machine runs out of memory all the same, the kernel ends a trial's process before any other.
    if (given.isolated) fs.writeFileSync('/proc/self/oom_score_adj', '1000');
    if (given.uid !== null) {
      process.setgroups?.([]);
      process.setgid?.(given.uid);
      process.setuid?.(given.uid);
    }
    process.umask(0o022);
    fs.mkdirSync(given.root, { recursive: true, mode: 0o700 });
    for (const folder of [given.folder, given.home, given.scratch]) fs.mkdirSync(folder, { recursive: true });
    if (given.isolated) setInterval(enforceLimits, PROCESS_POLL_MS);
    else setInterval(() => isDiskFull() && endProcesses(), DISK_POLL_MS);
  },

  setVariables(_id: number, env: Record<string, string>): void {
    // In a folder of their own, a command's pipes leave the time of the one above the trial's as it was.
    place = { cwd: layout.folder, env, scratch: join(layout.root, '.commands') };
    fs.mkdirSync(place.scratch, { recursive: true });
  },

  /** Hands over a socket that listens inside the sandbox's network, and gives its port. */
  async listen(id: number, host: string, port: number): Promise<number> {
    const server = createServer().listen(port, host);
    await once(server, 'listening');
    const address = server.address() as { port: number };
    await send({ id }, server);
    server.close();
    return address.port;
  },

  async run(id: number, command: string[], options: CommandOptions): Promise<CommandResult> {
    const before = exceeded.length;
    const result = await runCommand(command, options, place, (child) => children.set(id, child));
    if (result.code !== 0 && exceeded.length > before) return { ...result, limit: exceeded.at(-1) ?? null };
    const isFull = result.code !== 0 && isDiskFull();
    return isFull ? { ...result, limit: `the trial filled its ${layout.disk_bytes / 2 ** 20} MB of disk` } : result;
  },

  /** Starts a server, and hands over its input and then its output. Gives the id that `errorsOf` takes. */
  async start(id: number, [program = '', ...args]: string[], env: Record<string, string>): Promise<number> {
    const child = spawn(program, args, {
      cwd: place.cwd,
      env: { ...place.env, ...env } as NodeJS.ProcessEnv,
      detached: true,
    });
    children.set(id, child);
    await once(child, 'spawn');
    child.stderr.on('data', (chunk) =>
      serverErrors.set(id, `${serverErrors.get(id) ?? ''}${chunk}`.slice(-STDERR_KEPT)),
    );
    for (const stream of [child.stdin, child.stdout]) await send({ id }, stream as unknown as SendHandle);
    return id;
  },

  errorsOf: (_id: number, server: number): string => serverErrors.get(server) ?? '',

  kill(_id: number, command: number): void {
    const child = children.get(command);
    if (child) killGroup(child);
  },

  write(_id: number, files: SandboxFile[], replace: boolean): void {
    for (const { path, content, executable } of files) {
      const file = absolute(path);
      if (path.endsWith('/')) {
        fs.mkdirSync(file, { recursive: true });
        continue;
      }
      if (replace) clearWay(file);
      fs.mkdirSync(dirname(file), { recursive: true });
      // Without blocking, since the path may be a pipe that nothing reads.
      const { O_WRONLY, O_CREAT, O_TRUNC, O_NONBLOCK } = fs.constants;
      const fd = fs.openSync(file, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, executable ? 0o755 : 0o644);
      try {
        fs.writeFileSync(fd, content);
      } finally {
        fs.closeSync(fd);
      }
    }
  },

  /** What is there already stays. Without namespaces, an absolute path is this machine's own, and so is there. */
  link(_id: number, links: Link[]): void {
    for (const { path, target } of links) {
      const file = resolve(layout.root, path);
      if (fs.existsSync(file) || (isAbsolute(path) && !layout.isolated)) continue;
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.symlinkSync(target, file);
    }
  },

  read(_id: number, path: string, mostBytes: number): FoundFile | null {
    if (!fs.existsSync(absolute(path))) return null;
    const stats = fs.statSync(absolute(path));
    const content = stats.isFile() && stats.size <= mostBytes ? fs.readFileSync(absolute(path)) : null;
    return { kind: stats.isDirectory() ? 'folder' : 'file', size: stats.size, content };
  },

  setTimes(_id: number, ms: number): void {
    const paths = [layout.root];
    for (const path of paths) {
      if (fs.lstatSync(path).isDirectory()) for (const name of fs.readdirSync(path)) paths.push(join(path, name));
      fs.lutimesSync(path, ms / 1000, ms / 1000);
    }
  },

  mark(): void {
    marked = readFolderState(layout.folder);
  },

  changes: (): FileChanges => changesSince(marked, layout.folder),

  endProcesses,
};

export type Operations = typeof operations;

// An agent that runs `pkill node` or `killall` to stop a server of its own must not end the trial.
process.title = 'supervisor';
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR1']) process.on(signal, () => {});

process.on('message', async ({ id, name, args }: Request) => {
  try {
    const operation = operations[name] as (id: number, ...args: unknown[]) => unknown;
    await send({ id, result: { value: await operation(id, ...args) } });
  } catch (error) {
    await send({ id, error: (error as Error).message });
  }
});

process.on('disconnect', () => {
  if (layout && !layout.isolated) {
    endProcesses();
    // A folder without write permission could not be emptied.
    spawn('sh', ['-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', layout.root]).on('close', () => process.exit());
  } else process.exit();
});
