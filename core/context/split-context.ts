import { sum } from '@/core/arithmetic';
import { CONTEXT_KINDS, type ContextBlock } from '@/core/captures/views';
import type { Capture, Exchange } from '@/core/records/capture';
import { sizeRequest } from './size-request';
import { serverOfTool } from './tool-server';

/** Whole shares of `total` in proportion to `weights`, which add up to it exactly. */
export function apportion(total: number, weights: number[]): number[] {
  const whole = sum(weights);
  let reached = 0;
  let given = 0;
  // Rounding the running total, rather than each share, leaves no remainder.
  return weights.map((weight) => {
    reached += weight;
    const share = Math.round(total * (reached / whole)) - given;
    given += share;
    return share;
  });
}

/** No tokenizer, and no framing that a provider adds, takes a prompt this far past its estimate. */
const PLAUSIBLE = { ratio: 3, framing: 1000 };
/** With no tools there is little framing, and a record that lists none has most often left them out. */
const PLAUSIBLE_WITHOUT_TOOLS = { ratio: 1.5, framing: 200 };

/** The reported tokens that the record does not show, given that it shows `seen`. */
export function unseenTokens({ request, usage }: Exchange, seen: number, fromLog: boolean): number {
  const reported = usage?.input_tokens ?? 0;
  const { ratio, framing } = request.tools.length > 0 ? PLAUSIBLE : PLAUSIBLE_WITHOUT_TOOLS;
  const lacksMuch = fromLog && reported > seen * ratio + framing;
  return seen === 0 || lacksMuch || request.previous_response_id !== null ? Math.max(reported - seen, 0) : 0;
}

function splitExchange(exchange: Exchange, fromLog: boolean): ContextBlock[] {
  const reported = exchange.usage?.input_tokens ?? 0;
  if (reported === 0) return [];
  const pieces = sizeRequest(exchange.request);
  const sizes = pieces.map(({ tokens }) => tokens);
  const unseen = unseenTokens(exchange, sum(sizes), fromLog);
  const shares = apportion(reported - unseen, sizes);
  const blocks = pieces.map(({ kind, name }, index): ContextBlock => {
    const server = kind === 'tool_schema' ? serverOfTool(name) : null;
    return { kind, name, tokens: shares[index] ?? 0, ...(server && { server }) };
  });
  return blocks.concat(
    exchange.request.previous_response_id === null
      ? { kind: 'unrecorded', name: 'Not in the record', tokens: unseen }
      : { kind: 'history', name: 'Held by the provider', tokens: unseen },
  );
}

/** One block for each kind and name, by kind and then by size. */
export function mergeBlocks(blocks: ContextBlock[]): ContextBlock[] {
  const merged = new Map<string, ContextBlock>();
  for (const block of blocks) {
    const key = `${block.kind} ${block.name}`;
    const known = merged.get(key);
    if (known) known.tokens += block.tokens;
    else if (block.tokens > 0) merged.set(key, { ...block });
  }
  return [...merged.values()].sort(
    (a, b) => CONTEXT_KINDS.indexOf(a.kind) - CONTEXT_KINDS.indexOf(b.kind) || b.tokens - a.tokens,
  );
}

/** What a capture's `input_tokens` went on, going by its own record. The blocks add up to it exactly. */
export function splitContext({ exchanges, from_log = false }: Pick<Capture, 'exchanges' | 'from_log'>): ContextBlock[] {
  return mergeBlocks(exchanges.flatMap((exchange) => splitExchange(exchange, from_log)));
}
