import { setTimeout as sleep } from 'node:timers/promises';
import { type LastingRequest, lastingRequest } from '@/core/agents/lasting-request';
import type { Judge } from '@/core/benchmarks/assertions/assertion-kind';
import type { ClientName } from '@/core/clients/profiles';
import { isFreePath } from '@/core/dialects/detect';
import { digest } from '@/core/digest';
import { tryParseExactJson } from '@/core/json-text';
import type { ClientRequest, ModelAnswer, ModelCall, ModelClient } from '@/core/models/model-call';
import type { Exchange } from '@/core/records/capture';
import type { CaptureRecord, ExchangeRecord, JudgeReply } from '@/core/records/record';

/** Hashes some values with a secret, so that the hash gives away nothing that was masked, and cannot be forged. */
export type Sign = (...values: unknown[]) => string;

export interface ReplayOptions {
  /** The calls of the trial to replay. With none, calls are only made ready to be replayed later. */
  recorded: readonly ExchangeRecord[];
  /** It covers the model and its address. */
  sign: Sign;
  /** The coding client that writes the requests, if one does. */
  client: ClientName | null;
  /** A recorded call as if it had just been made. */
  answerFrom(recorded: ExchangeRecord, call: ModelCall | ClientRequest): Promise<ModelAnswer>;
}

/** A shell's `&`, its helpers, or a client's option for running a command in the background. */
const STARTS_BACKGROUND_WORK = /[^&|>]&(?:[\s")']|\\[n"])|\b(?:nohup|setsid|disown|--detach)\b|background\\?": ?true/;

/** Work that goes on while the model thinks would be found less far along by a reply that came at once. */
function hasWorkUnderWay(call: ModelCall | ClientRequest, { reply }: Exchange): boolean {
  const last = 'turns' in call ? call.turns.at(-1) : undefined;
  if (last?.role === 'tool' && last.answers.some(({ text }) => text.startsWith('HTTP 202'))) return true;
  return reply.parts.some(
    (part) => part.type === 'tool_call' && STARTS_BACKGROUND_WORK.test(JSON.stringify(part.arguments ?? '')),
  );
}

/**
 * Of the text that was set aside, what a reply depends on. One that names a year near today's may have worked a date out,
 * and one that names a sub-agent or a saved file would not find it in another trial.
 */
function usedBy({ reply }: Exchange, { dates, names }: LastingRequest): string[][] {
  const said = dates.length + names.length > 0 ? JSON.stringify(reply.parts) : '';
  const year = Number(/\d{4}/.exec(dates.join())?.[0]);
  const usesDate = new RegExp(`(?<![\\da-f])(?:${year - 1}|${year}|${year + 1})`).test(said);
  // A path may be named by its file or by its session's folder alone.
  const usesName = names.some((name) =>
    name.split('/').some((part) => /\d|\./.test(part.slice(1)) && said.includes(part.replace(/\.\w+$/, ''))),
  );
  return [usesDate ? dates : [], usesName ? names : []];
}

/** A whole body is stored parsed, which rounds a 64-bit number that the client was given exactly. */
function isStoredExactly({ record, response }: ModelAnswer): boolean {
  const { body } = record.response as { body: unknown };
  if (!response || typeof body === 'string') return true;
  return JSON.stringify(tryParseExactJson(response.text)) === JSON.stringify(body);
}

/** The time that at least one of these calls took up, since sub-agents' calls overlap. */
function timeTaken(calls: readonly ExchangeRecord[]): number {
  const spans = calls.map(({ timestamp = '', duration_ms = 0 }) => ({ start: Date.parse(timestamp), duration_ms }));
  let [total, reached] = [0, 0];
  for (const { start, duration_ms } of spans.sort((a, b) => a.start - b.start)) {
    total += Math.max(0, start + duration_ms - Math.max(start, reached));
    reached = Math.max(reached, start + duration_ms);
  }
  return total;
}

function asReplayed(call: ExchangeRecord): ExchangeRecord {
  return { ...call, replayed: true, recorded_at: call.recorded_at ?? call.timestamp };
}

function movedBy(ms: number, call: ExchangeRecord): ExchangeRecord {
  return ms === 0 ? call : { ...call, timestamp: new Date(Date.parse(call.timestamp ?? '') + ms).toISOString() };
}

/**
 * The model for one trial. It answers each request with a recorded reply to the same request, in whatever order they
 * come, until one has none. From then on every call goes to `live`.
 *
 * A call's `replay_hash` is made of its request before masking and its reply as it came. So a stored reply that has been
 * masked, cut or replaced fits no request.
 */
export function replayingModel(live: ModelClient, { recorded, sign, client, answerFrom }: ReplayOptions): ModelClient {
  const unused = new Map(recorded.map((call) => [call, digest(JSON.stringify(call.response ?? null))]));
  const skipped: ExchangeRecord[] = [];
  let skipped_ms = 0;
  let keepsPace = false;

  /** Takes the recorded call off the list before anything is awaited, so that two requests never get the same one. */
  function take({ hash, dates, names }: LastingRequest): ExchangeRecord | undefined {
    const noneOr = (texts: string[]): string[][] => (texts.length > 0 ? [[], texts] : [[]]);
    const uses = noneOr(dates).flatMap((someDates) => noneOr(names).map((someNames) => [someDates, someNames]));
    for (const [call, reply] of unused) {
      if (!uses.some((used) => call.replay_hash === sign(hash, used, reply))) continue;
      unused.delete(call);
      return call;
    }
    unused.clear();
    return undefined;
  }

  async function replay(earlier: ExchangeRecord, call: ModelCall | ClientRequest, signal?: AbortSignal) {
    const [began, before] = [Date.now(), skipped_ms];
    const answer = await answerFrom(earlier, call);
    keepsPace ||= hasWorkUnderWay(call, answer.exchange);
    if (keepsPace) await sleep(earlier.duration_ms ?? 0, undefined, { signal });
    else skipped.push(earlier);
    const added = timeTaken(skipped) - skipped_ms;
    skipped_ms += added;
    const record = { ...asReplayed(answer.record), timestamp: new Date(began + before).toISOString() };
    return { ...answer, record, skipped_ms: added };
  }

  return {
    model: live.model,
    async call(call, signal): Promise<ModelAnswer> {
      // A count of tokens is free, and is not recorded.
      if ('path' in call && isFreePath(call.path)) return live.call(call, signal);
      signal?.throwIfAborted();
      const request = lastingRequest(call, client);
      const earlier = take(request);
      if (earlier) return replay(earlier, call, signal);
      const before = skipped_ms;
      const answer = await live.call(call, signal);
      const record = movedBy(before, answer.record);
      if (answer.failure || !isStoredExactly(answer)) return { ...answer, record };
      const reply = digest(JSON.stringify(record.response));
      const replay_hash = sign(request.hash, usedBy(answer.exchange, request), reply);
      return { ...answer, record: { ...record, replay_hash } };
    },
  };
}

/** The judge for one trial. It repeats a recorded reply to the same criteria and evidence, and adds each reply to `given`. */
export function replayingJudge(live: Judge, recorded: readonly JudgeReply[], sign: Sign, given: JudgeReply[]): Judge {
  const unused = new Set(recorded);
  return async (request) => {
    const asked = digest(JSON.stringify(request));
    const earlier = [...unused].find(({ text, replay_hash }) => replay_hash === sign(asked, text));
    if (earlier) unused.delete(earlier);
    const text = earlier?.text ?? (await live(request));
    given.push({ text, replay_hash: sign(asked, text), ...(earlier && { replayed: true }) });
    return text;
  };
}

/** A stored trial as one of another run, with nothing in it paid for. */
export function reusedTrial(stored: CaptureRecord, labels: CaptureRecord): CaptureRecord {
  const now = Date.now();
  const age = now - Date.parse(stored.timestamp ?? '');
  return {
    ...stored,
    ...labels,
    replayed: true,
    timestamp: new Date(now).toISOString(),
    calls: stored.calls?.map((call) => movedBy(age, asReplayed(call))),
    judge_replies: stored.judge_replies?.map((reply) => ({ ...reply, replayed: true })),
  };
}
