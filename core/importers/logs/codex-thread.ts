import { usageOfCounts } from '@/core/dialects/named-usage';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import { asCount } from '@/core/records/usage';
import { type Checkout, checkoutOf } from './checkout';
import { shortHash } from './logged-call';

const COUNTS = ['input_tokens', 'cached_input_tokens', 'output_tokens', 'reasoning_output_tokens'] as const;

const count = (value: unknown): number => asCount(value) ?? 0;

/** Null for counts that are all zero, which Codex logs when it only restates the size of its context. */
export function codexUsage(counts: JsonObject): Usage | null {
  const [input, read, output, reasoning] = COUNTS.map((key) => count(counts[key]));
  const written = count(counts.cache_write_input_tokens);
  return input || output ? usageOfCounts({ input, read, written, output, reasoning }) : null;
}

/** When a thread or a turn began, by its id. NaN unless that is a UUID of version 7, which starts with the time. */
function startOf(id: string = ''): number {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.slice(0, 13).replace('-', ''), 16) : Number.NaN;
}

/**
 * What a Codex log has said about its thread so far. A fork's log opens with its own `session_meta` and then repeats
 * its parent's lines under new times, so a call's id is made of what such a copy keeps: the first thread of the
 * family, the turn and the running totals.
 */
export class CodexThread {
  id?: string;
  /** A sub-agent's calls belong to the session that started it. */
  session?: string;
  checkout?: Checkout;
  model?: string;
  provider?: string;
  /** The tier that was asked for: the log does not say which one served a call. */
  service_tier?: string;
  /** How many threads this one descends from. The log with the fewest has a call's true time and session. */
  ancestors = 0;
  /** This thread and those whose history it repeats, newest first, as far as they are sub-agents. */
  private subAgents: string[] = [];
  private family = '';
  private parent: string | null = null;
  private turn = '';
  private total: JsonObject = {};

  /** The sub-agent whose turn this is. A turn that is older than a forked sub-agent is the work of an ancestor. */
  get agent(): string | undefined {
    return this.subAgents.find((id) => !(startOf(this.turn) < startOf(id)));
  }

  get hasCounts(): boolean {
    return Object.keys(this.total).length > 0;
  }

  readMeta(meta: JsonObject): void {
    const id = asText(meta.id) ?? '';
    if (id === this.id) return;
    const inherited = id === this.parent;
    const { subagent } = asObject(meta.source);
    const spawn = asObject(asObject(subagent).thread_spawn);
    if (!inherited) {
      this.id = id || undefined;
      this.subAgents = subagent && id ? [id] : [];
      const starters = subagent ? [meta.session_id, spawn.parent_thread_id, meta.parent_thread_id] : [];
      this.session = starters.map(asText).find((other) => other && other !== id) ?? this.id;
      this.checkout = checkoutOf(meta.cwd, asObject(meta.git).repository_url);
      this.provider = asText(meta.model_provider) ?? undefined;
      this.service_tier = undefined;
      this.ancestors = 0;
      this.turn = '';
      this.total = {};
    } else if (subagent && this.subAgents.length > 0) this.subAgents.push(id);
    this.parent = asText(meta.forked_from_id ?? spawn.parent_thread_id ?? meta.parent_thread_id);
    this.family = this.parent ?? id;
    if (this.parent) this.ancestors++;
  }

  readSettings({ service_tier }: JsonObject): void {
    this.service_tier = asText(service_tier) ?? undefined;
  }

  readTurn(context: JsonObject): void {
    this.turn = asText(context.turn_id) ?? this.turn;
    this.model = asText(context.model) ?? this.model;
    this.checkout ??= checkoutOf(context.cwd);
  }

  /** The call that a `token_count` event reports. Null if it repeats the last one, as it does for a rate limit. */
  readCounts(info: JsonObject, timestamp: unknown): { id: string; usage: Usage; has_history: boolean } | null {
    const { total_token_usage: total, last_token_usage: last } = info;
    const before = this.total;
    if (isObject(total)) {
      if (COUNTS.every((key) => count(total[key]) === count(before[key]))) return null;
      this.total = total;
    }
    const growth = (): JsonObject =>
      Object.fromEntries(COUNTS.map((key) => [key, count(this.total[key]) - count(before[key])]));
    const counts = isObject(last) ? last : growth();
    const usage = codexUsage(counts);
    if (!usage) return null;
    const has_history = count(this.total.input_tokens) > usage.input_tokens;
    const position = isObject(total) ? COUNTS.map((key) => count(total[key])) : timestamp;
    return { id: this.idAt(position, counts), usage, has_history };
  }

  /** The id that a call with these counts will have if the next `token_count` event reports it. */
  nextId(counts: JsonObject): string {
    return this.idAt(
      COUNTS.map((key) => count(this.total[key]) + count(counts[key])),
      counts,
    );
  }

  /** `position` is anything that sets the call apart within its turn. */
  idAt(position: unknown, { input_tokens, output_tokens }: JsonObject): string {
    return `codex-${shortHash([this.family, this.turn, position, count(input_tokens), count(output_tokens)])}`;
  }
}
