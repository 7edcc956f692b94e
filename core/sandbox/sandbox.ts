import type { FileChanges } from '@/core/records/file-changes';

export interface SandboxFile {
  /** Absolute, or relative to the trial's folder. One that ends in a slash is made as a folder. */
  path: string;
  content: Uint8Array | string;
  executable?: boolean;
}

export interface CommandOptions {
  input?: string;
  /** Added to the sandbox's own variables. */
  env?: Record<string, string>;
  /** Keeps standard error out of `output`. */
  separate_errors?: boolean;
  /** How many bytes are kept of each stream: half from its start, and half from its end. */
  kept_bytes: number;
}

export interface CommandResult {
  /** 128 plus the signal's number for a command that was killed, as in a shell. */
  code: number;
  output: string;
  errors: string;
  /** The limit that it ran into, in words. */
  limit: string | null;
}

/** `content` is null for a folder, and for a file that is over the size that was asked for. */
export interface FoundFile {
  kind: 'file' | 'folder';
  size: number;
  content: Uint8Array | null;
}

/**
 * One trial's folder and processes. Paths are followed inside the sandbox, so no link can lead out of it. Every method
 * rejects once the sandbox has ended.
 */
export interface Sandbox {
  /** Holds `folder` and `home`. */
  root: string;
  folder: string;
  home: string;
  /** Runs a program in the folder. If `signal` aborts, it is killed, and the result has what it had written. */
  run(command: string[], options: CommandOptions, signal?: AbortSignal): Promise<CommandResult>;
  /** With `replace`, whatever is in the way goes first, links included. */
  write(files: SandboxFile[], replace?: boolean): Promise<void>;
  read(path: string, mostBytes: number): Promise<FoundFile | null>;
  /** Notes the folder's content, which `changes` compares with. */
  mark(): Promise<void>;
  changes(): Promise<FileChanges>;
  /** Kills all that is running, in the background too. */
  endProcesses(): Promise<void>;
  /** Leaves no process and no file. */
  close(): Promise<void>;
}

/** Some systems have no bash. */
export function shellCommand(script: string): string[] {
  return ['sh', '-c', 'command -v bash >/dev/null && exec bash -c "$1"; eval "$1"', 'sh', script];
}
