import { isSummary, isTyped, typedCommand } from '@/core/captures/user-prompts';
import type { ContextBlock } from '@/core/captures/views';
import { textTokens } from '@/core/dialects/estimate-tokens';
import type { Capture, Exchange } from '@/core/records/capture';
import { isLog, type Origin } from '@/core/records/record';
import { skillOfCall } from '@/core/skills/loads';
import { type Chunk, chunkText } from './audit/chunk-text';
import { type Field, fieldsOf } from './audit/heaviest-fields';
import { isClientText, type ResultSource, resultSource } from './client-content';
import { tokensOf } from './kinds';
import { type PromptPiece, sizeRequest } from './size-request';

/** An agent's log has only what was new in each call, where a trace or the gateway has the whole request. */
export function holdsOnlyNewInput(origin: Origin): boolean {
  return isLog(origin) && origin !== 'otlp';
}

/** Something that entered a conversation, with its size estimated by bytes. */
export interface NewPiece extends ContextBlock {
  /** Of a text that the team wrote. */
  chunks?: Chunk[];
  result?: { call_id: string | null; fields: Field[] };
}

interface AskedTool {
  id: string | null;
  name: string;
  skill: string | null;
  source: ResultSource | null;
  /** Of the result that the log gives with the call. */
  tokens: number;
}

/** What one logged call adds to its conversation. It holds no content, beyond names and the openings of texts. */
export interface LoggedStep {
  request: NewPiece[];
  reply: NewPiece[];
  asked: AskedTool[];
}

export const REASONING = 'Reasoning';
/** Code and JSON take more tokens than their bytes suggest. */
const DENSE = 1.5;
/** Output past this multiple of what a reply shows was reasoning. */
const MOST_VISIBLE = { ratio: 2, framing: 100 };

function requestPiece({ source, ...block }: PromptPiece): NewPiece {
  const part = source?.part;
  if (part?.type === 'tool_result')
    return { ...block, result: { call_id: part.id, fields: fieldsOf(part.text, block.tokens) } };
  if (part?.type !== 'text' || block.kind === 'system' || block.kind === 'skill') return block;
  if (isSummary(part.text)) return { ...block, kind: 'history', name: 'Summary of earlier history' };
  const command = typedCommand(part.text);
  if (command) return { ...block, name: command.split(/\s/, 1)[0] ?? '' };
  if (isClientText(part.text)) return { ...block, kind: 'system', name: 'The client’s reminders and notices' };
  return { ...block, kind: isTyped(part) ? block.kind : 'system', chunks: chunkText(part.text) };
}

/** A log shows little of the reasoning or none, so its size comes from the output that was billed. */
function replyPieces({ request, reply, usage }: Exchange): NewPiece[] {
  const all = sizeRequest({ ...request, tools: [], messages: [{ role: 'assistant', parts: reply.parts }] });
  const pieces = all.map(({ kind, name, tokens }) => ({ kind, name, tokens }));
  const visible = pieces.filter(({ name }) => name !== REASONING);
  const output = usage?.output_tokens ?? 0;
  const hasReasoned = output > MOST_VISIBLE.ratio * tokensOf(visible) + MOST_VISIBLE.framing;
  const billed = usage?.reasoning_tokens || (hasReasoned ? output - DENSE * tokensOf(visible) : 0);
  const tokens = Math.max(billed, tokensOf(pieces) - tokensOf(visible));
  return tokens > 0 ? [{ kind: 'history', name: REASONING, tokens }, ...visible] : visible;
}

export function readStep({ exchanges, tool_calls }: Capture): LoggedStep {
  const exchange = exchanges.at(-1);
  if (!exchange) return { request: [], reply: [], asked: [] };
  // A script's own call is in the reply, and the calls that it made are in `tool_calls`.
  const replied = exchange.reply.parts.flatMap((part) => (part.type === 'tool_call' ? { ...part, result: null } : []));
  const calls = [...tool_calls, ...replied.filter(({ id }) => !tool_calls.some((call) => call.id === id))];
  return {
    request: sizeRequest(exchange.request).map(requestPiece),
    reply: replyPieces(exchange),
    asked: calls.map((call) => ({
      id: call.id,
      name: call.name,
      skill: skillOfCall(call),
      source: resultSource(call, true),
      tokens: textTokens(call.result ?? ''),
    })),
  };
}
