import { LRUCache } from 'lru-cache';
import { requiredTools } from '@/core/captures/score';
import { callsMentioning } from '@/core/clients/codex-script';
import { isClientText, isFromCodingClient, type ResultSource, resultSource } from '@/core/context/client-content';
import { type KindTokens, tokensByKind, tokensOf } from '@/core/context/kinds';
import type { Held, RebuiltPrompt } from '@/core/context/logged-history';
import { type PromptPiece, sizeRequest } from '@/core/context/size-request';
import { unseenTokens } from '@/core/context/split-context';
import { serverOfTool } from '@/core/context/tool-server';
import { partsTokens, textTokens } from '@/core/dialects/estimate-tokens';
import { objectsIn } from '@/core/json';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Capture, Exchange, Message } from '@/core/records/capture';
import { type CaptureRecord, isLog } from '@/core/records/record';
import { SKILL_TOOLS } from '@/core/skills/loads';
import { type Chunk, chunkText } from './chunk-text';
import { type Field, fieldsOf } from './heaviest-fields';
import { type PromptPrice, promptPrice } from './prompt-price';

/** Sizes and positions (`at`) are estimates by bytes; the call's `scale` turns them into reported tokens. */
interface Stretch {
  at: number;
  tokens: number;
}

export interface SeenTool extends Stretch {
  name: string;
}

export interface SeenResult extends Stretch {
  tool: string;
  /** Null where the team can do nothing about its size. */
  source: ResultSource | null;
  call_id: string | null;
  /** False for a result that the record reports and its request does not hold. */
  sent: boolean;
  /** The size of what the model wrote next. */
  answer_tokens: number;
  fields: Field[];
  /** What has been dropped of it since it came, in a history that was rebuilt from a log. */
  dropped?: number;
}

/** What the audit keeps of one model call: none of its content, beyond names and the openings of chunks. */
export interface Observation {
  price: PromptPrice | null;
  scale: number;
  /** Reported tokens that come before everything in the record. */
  unseen: number;
  /** The record holds only what was new in this call. */
  incremental: boolean;
  kinds: KindTokens;
  /** Less a coding client's own. */
  tools: SeenTool[];
  /** The tools that its capture called. */
  called: string[];
  /** How often its conversation has called each tool, history included. */
  calls_so_far: Map<string, number>;
  /** System and user text, and the reminders in tool results. A coding client's own are left out. */
  texts: (Stretch & { message: number; system: boolean; chunks: Chunk[] })[];
  results: SeenResult[];
  /** The deferred tools that its trial's failed assertions needed, and that no search brought up. */
  hidden: { server: string; name: string }[];
}

/** Clients end tool results with standing instructions, under this tag. */
const REMINDER = '<system-reminder>';

const toolLists = new LRUCache<string, SeenTool[]>({ max: 200 });

/** Calls that carry the same tools keep one list between them. */
function shared(tools: SeenTool[]): SeenTool[] {
  const key = tools.map(({ name, tokens }) => `${name} ${tokens}`).join();
  if (!toolLists.has(key)) toolLists.set(key, tools);
  return toolLists.get(key) ?? tools;
}

/** For each message, the size of the model's next turn. */
function answerSizes(messages: Message[], replyTokens: number): number[] {
  const sizes: number[] = [];
  let next = replyTokens;
  for (const { role, parts } of messages.toReversed()) {
    sizes.push(next);
    if (role === 'assistant') next = partsTokens(parts);
  }
  return sizes.reverse();
}

function contentsOf(
  pieces: PromptPiece[],
  { request, reply }: Exchange,
  inClient: boolean,
): Pick<Observation, 'tools' | 'texts' | 'results'> {
  const { tools, texts, results }: ReturnType<typeof contentsOf> = { tools: [], texts: [], results: [] };
  const answers = answerSizes(request.messages, partsTokens(reply.parts));
  let at = 0;
  for (const { kind, name, tokens, source } of pieces) {
    const { part, call, message = 0 } = source ?? {};
    const role = request.messages[message]?.role;
    if (kind === 'tool_schema') {
      if (!inClient || serverOfTool(name)) tools.push({ name, at, tokens });
    } else if (part?.type === 'text' && role !== 'assistant') {
      if (!inClient || !isClientText(part.text))
        texts.push({ at, tokens, message, system: role === 'system', chunks: chunkText(part.text) });
    } else if (part?.type === 'tool_result' && kind === 'tool_result') {
      const [answer_tokens, fields] = [answers[message] ?? 0, fieldsOf(part.text, tokens)];
      const from = resultSource(call ?? { name }, inClient);
      results.push({ at, tokens, tool: name, source: from, call_id: part.id, sent: true, answer_tokens, fields });
      const start = part.text.indexOf(REMINDER);
      const reminder = start < 0 ? '' : part.text.slice(start);
      if (reminder && !(inClient && isClientText(reminder))) {
        const size = textTokens(reminder);
        texts.push({ at: at + tokens - size, tokens: size, message, system: false, chunks: chunkText(reminder) });
      }
    }
    at += tokens;
  }
  return { tools: shared(tools), texts, results };
}

function reportedResults({ tool_calls, text }: Capture, at: number, inClient: boolean): SeenResult[] {
  return tool_calls.flatMap((call) => {
    const { id, name, result } = call;
    if (result === null || call.from_code || SKILL_TOOLS.has(name)) return [];
    const tokens = textTokens(result);
    const fields = fieldsOf(result, tokens);
    const source = resultSource(call, inClient);
    return { at, tokens, tool: name, source, call_id: id, sent: false, answer_tokens: textTokens(text), fields };
  });
}

function hiddenTools({ deferred_tools }: CaptureRecord, { assertions }: Capture): Observation['hidden'] {
  const needed = new Set(assertions.filter(({ passed }) => passed === false).flatMap(requiredTools));
  return objectsIn(deferred_tools).flatMap(({ server, name, found }) =>
    needed.has(name) && !found ? { server: String(server), name: String(name) } : [],
  );
}

const BYTES = { call: 1500, stretch: 140, reference: 8, chunk: 400 };

/** About what the audit holds in memory for these calls. A chunk counts once, and `met` has those that did. */
export function observedBytes(calls: Observation[], met: Set<number>): number {
  const before = met.size;
  let bytes = 0;
  for (const { texts, results } of calls) {
    bytes += BYTES.call + BYTES.stretch * (texts.length + results.length);
    for (const { chunks } of texts) {
      bytes += BYTES.reference * chunks.length;
      for (const { key } of chunks) met.add(key);
    }
  }
  return bytes + BYTES.chunk * (met.size - before);
}

/** One observation for each model call of a capture. */
export function observe(record: CaptureRecord, capture: Capture, prices: Record<string, PriceOverride>): Observation[] {
  const origin = record.origin ?? 'upload';
  const earlier = capture.conversation.flatMap(({ parts }) => parts).filter((part) => part.type === 'tool_call');
  const calls_so_far = new Map<string, number>();
  for (const { name } of earlier.flatMap((call) => callsMentioning('mcp__', call)))
    calls_so_far.set(name, (calls_so_far.get(name) ?? 0) + 1);
  const called = [...new Set(capture.tool_calls.map(({ name }) => name))];
  const hidden = hiddenTools(record, capture);
  return capture.exchanges.map((exchange, index) => {
    const pieces = sizeRequest(exchange.request);
    const seen = tokensOf(pieces);
    const unseen = unseenTokens(exchange, seen, isLog(origin));
    const scale = ((exchange.usage?.input_tokens ?? 0) - unseen) / (seen || 1);
    const inClient = isFromCodingClient(exchange.request);
    const { results, ...contents } = contentsOf(pieces, exchange, inClient);
    const heldByProvider = exchange.request.previous_response_id !== null;
    const scaled = pieces.map(({ kind, tokens }) => ({ kind, tokens: tokens * scale }));
    return {
      ...contents,
      price: promptPrice({ ...exchange, timestamp: exchange.timestamp ?? capture.timestamp }, prices),
      scale,
      unseen,
      incremental: heldByProvider,
      kinds: tokensByKind([...scaled, { kind: heldByProvider ? 'history' : 'unrecorded', tokens: unseen }]),
      called,
      calls_so_far,
      hidden,
      results: index === 0 ? results.concat(reportedResults(capture, seen, inClient)) : results,
    };
  });
}

const NO_TOOLS: Pick<Observation, 'tools' | 'called' | 'calls_so_far' | 'hidden'> = {
  tools: [],
  called: [],
  calls_so_far: new Map(),
  hidden: [],
};
/** Every call that carries a piece shares what is seen of it. */
const seenResults = new WeakMap<Held, SeenResult>();

/** The same for a logged call, whose rebuilt prompt is in reported tokens already. */
export function observeLogged({ blocks, held }: RebuiltPrompt, subAgent: string | null): Omit<Observation, 'price'> {
  const { texts, results }: Pick<Observation, 'texts' | 'results'> = { texts: [], results: [] };
  for (const piece of held) {
    const { at, tokens, number, chunks, result } = piece;
    if (chunks) texts.push({ at, tokens, message: number, system: false, chunks });
    if (!result) continue;
    const { size, ...details } = result;
    const seen = seenResults.get(piece) ?? {
      ...details,
      at,
      tokens: size,
      dropped: size - tokens,
      call_id: `${subAgent} ${number}`,
      sent: true,
    };
    seenResults.set(piece, seen);
    results.push(seen);
  }
  return { ...NO_TOOLS, scale: 1, unseen: 0, incremental: false, kinds: tokensByKind(blocks), texts, results };
}
