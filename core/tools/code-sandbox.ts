/** What a tool gave the code: its text, its structured result as JSON, or why it failed. */
export type CodeReply = { text: string } | { json: string } | { error: string };

/** All that the code can reach. */
export interface CodeHost {
  /** Each server's tools, which the code may list. */
  names: Record<string, string[]>;
  /** `args` is JSON. Never rejects. */
  call(server: string, tool: string, args: string, signal: AbortSignal): Promise<CodeReply>;
  search(query: string): string;
}

export interface CodeRun {
  code: string;
  host: CodeHost;
  /** For all of it, calls included. */
  timeout_seconds: number;
  /** Of longer output, the start is kept. */
  output_chars: number;
  signal?: AbortSignal;
}

export interface CodeResult {
  /** What it logged and then returned, a line each. */
  output: string;
  /** Of all of that, kept or not. */
  output_length: number;
  error: string | null;
}

/** Runs the body of an async function, within `CODE_LIMITS`. It rejects only if the sandbox cannot be loaded. */
export type CodeSandbox = (run: CodeRun) => Promise<CodeResult>;

const MB = 1024 * 1024;

/** For one call of `run_code`. */
export const CODE_LIMITS = {
  source_chars: 200_000,
  /** The time in which it waits for no tool. */
  compute_seconds: 15,
  memory_bytes: 128 * MB,
  calls: 1000,
  /** Further calls wait their turn. */
  calls_at_once: 8,
  /** Of one call's arguments or result. */
  value_bytes: 16 * MB,
  /** Of all calls' together. */
  total_bytes: 128 * MB,
} as const;
