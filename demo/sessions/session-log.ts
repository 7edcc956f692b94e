import type { JsonObject } from '@/core/json';
import type { Random } from '@/demo/random';

export interface SampleSkill {
  name: string;
  description: string;
  body: string;
}

export interface SessionSetup {
  random: Random;
  model: string;
  /** The repository's folder. */
  cwd: string;
  /** Milliseconds since 1970. */
  start: number;
}

/** One agent's history, as the provider counts and caches it. */
export interface Thread {
  id: string;
  lines: JsonObject[];
  tokens: number;
  cached: number;
  called_at: number;
}

/** A client's own instructions and tools, which are sent with every call and never logged. */
const PREAMBLE_TOKENS = 9000;
const CACHE_MS = 5 * 60_000;

const tokensOf = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);

/** Writes a scripted session as one client would log it, with a clock and token counts that fit what was said. */
export abstract class SessionLog {
  /** The lines of the main agent's file, then of each sub-agent's. */
  readonly files: JsonObject[][] = [];
  readonly random: Random;
  time: number;
  protected readonly main: Thread;
  protected thread: Thread;

  constructor(protected readonly setup: SessionSetup) {
    this.random = setup.random;
    this.time = setup.start;
    this.main = this.thread = this.newThread();
  }

  /** The folder from which this client loads a skill. */
  abstract folderOf(skill: SampleSkill): string;
  abstract title(text: string): void;
  abstract ask(text: string): void;
  /** The person calls a skill by its name. */
  abstract type(skill: SampleSkill): void;
  abstract interrupt(): void;
  /** The agent asks to run a command, and the person refuses. */
  abstract decline(command: string, reason: string): void;
  abstract load(skill: SampleSkill): void;
  abstract run(command: string, output: string, exitCode?: number): void;
  abstract read(path: string, text: string): void;
  abstract edit(path: string, from: string, to: string): void;
  abstract callServer(server: string, tool: string, input: JsonObject, output: string): void;
  /** `work` is done by a sub-agent, which then gives `report`. */
  abstract delegate(brief: string, work: () => void, report: string): void;
  abstract answer(text: string): void;
  abstract compact(summary: string): void;

  wait(leastSeconds: number, mostSeconds: number): void {
    this.time += this.random.between(leastSeconds * 1000, mostSeconds * 1000);
  }

  protected uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.random.hex(length)).join('-');
  }

  protected write(line: JsonObject): void {
    this.thread.lines.push({ timestamp: new Date(this.time).toISOString(), ...line });
  }

  protected addToHistory(content: unknown): void {
    this.thread.tokens += tokensOf(content);
  }

  protected clearHistory(): void {
    this.thread.tokens = this.thread.cached = PREAMBLE_TOKENS;
  }

  /** The token counts of the model call that gives `reply`. */
  protected callModel(reply: unknown): { input: number; cached: number; output: number } {
    this.wait(2, 9);
    const { thread } = this;
    const cached = this.time - thread.called_at > CACHE_MS ? 0 : thread.cached;
    const usage = { input: thread.tokens, cached, output: tokensOf(reply) };
    Object.assign(thread, { cached: usage.input, tokens: usage.input + usage.output, called_at: this.time });
    return usage;
  }

  protected inSubAgent(work: () => void): void {
    this.thread = this.newThread();
    work();
    this.thread = this.main;
  }

  private newThread(): Thread {
    const thread: Thread = { id: this.uuid(), lines: [], tokens: PREAMBLE_TOKENS, cached: 0, called_at: this.time };
    this.files.push(thread.lines);
    return thread;
  }
}
