import type { Capture, Exchange } from '@/core/capture/capture';
import { CONTEXT_KINDS, type ContextBlock } from '@/core/capture/views';
import { apportion } from './apportion';
import { sizeRequest } from './size-request';

/** No tokenizer, and no framing that a provider adds, takes a prompt this far past its estimate. */
const PLAUSIBLE_RATIO = 3;
const PLAUSIBLE_FRAMING = 1000;

function splitExchange(exchange: Exchange, fromLog: boolean): ContextBlock[] {
  const reported = exchange.usage?.input_tokens ?? 0;
  if (reported === 0) return [];
  const blocks = sizeRequest(exchange.request);
  const sizes = blocks.map(({ tokens }) => tokens);
  const seen = sizes.reduce((a, b) => a + b, 0);
  const heldByProvider = exchange.request.previous_response_id !== null;
  const lacksMost = fromLog && reported > seen * PLAUSIBLE_RATIO + PLAUSIBLE_FRAMING;
  if (seen === 0 || lacksMost || (heldByProvider && reported > seen)) {
    const kind = heldByProvider ? 'history' : 'unrecorded';
    return [...blocks, { kind, name: kind, tokens: reported - seen }];
  }
  const shares = apportion(reported, sizes);
  return blocks.map((block, index) => ({ ...block, tokens: shares[index] ?? 0 }));
}

/** What a capture's `input_tokens` went on, by kind and then by size. The blocks add up to it exactly. */
export function splitContext({ exchanges, from_log = false }: Pick<Capture, 'exchanges' | 'from_log'>): ContextBlock[] {
  const merged = new Map<string, ContextBlock>();
  for (const block of exchanges.flatMap((exchange) => splitExchange(exchange, from_log))) {
    const key = `${block.kind} ${block.name}`;
    const known = merged.get(key);
    if (known) known.tokens += block.tokens;
    else if (block.tokens > 0) merged.set(key, block);
  }
  return [...merged.values()].sort(
    (a, b) => CONTEXT_KINDS.indexOf(a.kind) - CONTEXT_KINDS.indexOf(b.kind) || b.tokens - a.tokens,
  );
}
