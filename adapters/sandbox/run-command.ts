// Runs inside the sandbox.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as system } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@/core/limits';
import type { CommandOptions, CommandResult } from '@/core/sandbox/sandbox';

/** A process in the background holds the pipes open, so their end is waited for only this long. */
const DRAIN_MS = 100;

export interface Place {
  cwd: string;
  env: Record<string, string>;
  /** Where the pipes are made. */
  scratch: string;
}

/** As with kill(2), a negative `pid` names a group of processes. */
export function killProcess(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

export function killGroup({ pid }: ChildProcess): void {
  if (pid !== undefined) killProcess(-pid);
}

/** The start and the end of a stream. */
class Output {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private tailBytes = 0;
  bytes = 0;

  constructor(private readonly half: number) {}

  add(chunk: Buffer): void {
    const first = Math.min(chunk.length, Math.max(0, this.half - this.bytes));
    if (first > 0) this.head.push(chunk.subarray(0, first));
    this.tail.push(chunk.subarray(first));
    this.bytes += chunk.length;
    this.tailBytes += chunk.length - first;
    while (this.tailBytes - (this.tail[0]?.length ?? Infinity) >= this.half)
      this.tailBytes -= this.tail.shift()?.length ?? 0;
  }

  text(): string {
    const leftOut = this.bytes - 2 * this.half;
    if (leftOut <= 0) return Buffer.concat([...this.head, ...this.tail]).toString();
    return `${Buffer.concat(this.head)}\n[${leftOut} bytes left out]\n${Buffer.concat(this.tail).subarray(-this.half)}`;
  }
}

/** Node would give a child sockets, on which a script's `> /dev/stderr` fails, so it gets a file and real pipes. */
function openStreams(scratch: string, input: string | undefined, count: number): { fds: number[]; pipes: Socket[] } {
  const folder = mkdtempSync(join(scratch, '.command-'));
  try {
    const paths = ['output', 'errors'].slice(0, count).map((name) => join(folder, name));
    execFileSync('mkfifo', paths);
    if (input) writeFileSync(join(folder, 'input'), input);
    const readers = paths.map((path) => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    const fds = [
      openSync(input ? join(folder, 'input') : '/dev/null', 'r'),
      ...paths.map((path) => openSync(path, 'w')),
    ];
    return { fds, pipes: readers.map((fd) => new Socket({ fd, writable: false })) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `onStart` gets the process, which leads a group of its own. */
export async function runCommand(
  [program = '', ...args]: string[],
  options: CommandOptions,
  { cwd, env, scratch }: Place,
  onStart: (child: ChildProcess) => void,
): Promise<CommandResult> {
  const { fds, pipes } = openStreams(scratch, options.input, options.separate_errors ? 2 : 1);
  const outputs = pipes.map(() => new Output(Math.ceil(options.kept_bytes / 2)));
  let limit: string | null = null;
  try {
    const stdio = [fds[0], fds[1], fds.at(-1)];
    const child = spawn(program, args, {
      cwd,
      env: { ...env, ...options.env } as NodeJS.ProcessEnv,
      stdio,
      detached: true,
    });
    onStart(child);
    for (const [index, output] of outputs.entries()) {
      pipes[index]?.on('data', (chunk: Buffer) => {
        output.add(chunk);
        if (output.bytes <= LIMITS.commandOutputBytes) return;
        limit = `it wrote over ${LIMITS.commandOutputBytes >> 20} MB of output`;
        killGroup(child);
        pipes[index]?.destroy();
      });
    }
    const drained = Promise.allSettled(pipes.map((pipe) => once(pipe, 'close')));
    for (const fd of fds.splice(0)) closeSync(fd);
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    await Promise.race([drained, sleep(DRAIN_MS)]);
    const [output = '', errors = ''] = outputs.map((stream) => stream.text());
    return { code: code ?? 128 + system.signals[signal], output, errors, limit };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reasons: Record<string, string> = {
      ENOENT: `${program} or the interpreter on its first line was not found, or the trial's folder is gone`,
      EACCES: `${program} may not be run. Allow that with chmod a+rx, or name its interpreter before it.`,
      E2BIG: 'The command is longer than the system allows. Write it to a file, and run that.',
    };
    const reason = reasons[code ?? ''] ?? message;
    return { code: 127, output: options.separate_errors ? '' : reason, errors: reason, limit };
  } finally {
    for (const fd of fds) closeSync(fd);
  }
}
