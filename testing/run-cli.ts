import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { nodeCommand } from '@/adapters/node-command';
import { packagePath } from '@/adapters/package-files';
import { tempFolder } from './temp-folder';

export interface CliOptions {
  /** The data folder. Default: a new one, which takes a second to set up unless `env` has a `DATABASE_URL`. */
  home?: string;
  cwd?: string;
  /** All that the command gets, besides `PATH` and a throwaway `HOME`. */
  env?: Record<string, string>;
  /** Runs `dist/` and not the source. `npm test` builds first and makes this the default. */
  built?: boolean;
  /** An installed `skillgauge` to run in place of this checkout's. */
  program?: string;
  /** A command that the rest is handed to, such as `unshare` with its options. */
  wrapper?: string[];
}

export interface CliResult {
  code: number | null;
  stdout: string;
  stderr: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into the answer as they would into JSON.parse's.
  json<T = any>(): T;
}

export interface RunningCli {
  child: ChildProcessWithoutNullStreams;
  /** Everything printed so far, on both streams. */
  output(): string;
  /** Resolves once the output matches, and rejects if the command ends first. */
  waitFor(pattern: RegExp): Promise<RegExpMatchArray>;
  ended: Promise<CliResult>;
  stop(signal?: NodeJS.Signals): Promise<CliResult>;
}

/** Starts `skillgauge` in a cleared environment. */
export function startCli(args: string[], options: CliOptions = {}): RunningCli {
  const built = options.built ?? process.env.SKILLGAUGE_TEST_BUILT === '1';
  const command = built ? { args: [packagePath('dist', 'skillgauge.js')], env: {} } : nodeCommand('cli/main');
  const scratch = tempFolder();
  const env = { PATH: process.env.PATH, TMPDIR: tmpdir(), HOME: scratch, NO_COLOR: '1', ...command.env };
  const own = options.program ? [options.program] : [process.execPath, ...command.args];
  const [program = '', ...words] = [...(options.wrapper ?? []), ...own, ...args];
  const child = spawn(program, words, {
    cwd: options.cwd ?? scratch,
    env: { NODE_ENV: 'production', ...env, SKILLGAUGE_HOME: options.home ?? tempFolder(), ...options.env },
  });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      printed[name] += text;
    });
  }
  const output = (): string => printed.stdout + printed.stderr;
  const ended = once(child, 'close').then(([code]) => ({ code, ...printed, json: () => JSON.parse(printed.stdout) }));

  return {
    child,
    output,
    ended,
    waitFor: (pattern) =>
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = output().match(pattern);
          if (!match) return;
          for (const stream of [child.stdout, child.stderr]) stream.off('data', look);
          resolve(match);
        };
        for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
        look();
        void ended.then(() => reject(new Error(`skillgauge ended before it printed ${pattern}:\n${output()}`)));
      }),
    stop(signal = 'SIGINT') {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs `skillgauge` to its end in a cleared environment. */
export function runCli(args: string[], options: CliOptions & { input?: string | Uint8Array } = {}): Promise<CliResult> {
  const { child, ended } = startCli(args, options);
  child.stdin.on('error', () => child.stdin.destroy()).end(options.input);
  return ended;
}
