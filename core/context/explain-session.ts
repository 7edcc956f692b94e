import { known, sum } from '@/core/arithmetic';
import { usdColumn } from '@/core/format/money';
import { formatCount, numberFormatter, plural } from '@/core/format/number';
import { LONG_PROMPT_TOKENS, promptCost, stretchCost } from './audit/prompt-price';
import type { PricedCall } from './priced-call';

export interface CostReason {
  kind: 'cache_expiry' | 'long_context' | 'large_input' | 'sub_agents' | 'output' | 'input';
  cost_usd: number;
  /** One sentence. */
  text: string;
  /** The call that shows it best. */
  capture: string | null;
}

export interface SessionExplanation {
  /** Null if none of its calls has a price. */
  cost_usd: number | null;
  /** They add up to its cost. The largest comes first, and the ordinary `input` last. */
  reasons: CostReason[];
  /** The sentences of up to three that matter. Empty if it has no cost. */
  summary: string;
}

/** What one call brought into the history, and what that call and the later ones paid to carry it. */
export interface LargeInput {
  call: PricedCall;
  /** The call before it, which asked for it if it is a tool's result. */
  before: PricedCall;
  tokens: number;
  carriers: number;
  usd: number;
}

const LARGE_INPUT_TOKENS = 10_000;
const SENTENCES = 3;
const SMALLEST_SHARE = 0.05;
const percent = numberFormatter({ style: 'percent' });

const sizeOf = ({ usage }: PricedCall): number => usage?.input_tokens ?? 0;

/** Where only sub-agents' logs have come, theirs are the conversations to explain. */
function mainCalls(calls: PricedCall[]): PricedCall[] {
  const own = calls.filter(({ sub_agent }) => sub_agent === null);
  return own.length > 0 ? own : calls;
}

/** The steps at which the main conversation grew by much more than the model wrote, the most costly first. */
export function largeInputs(calls: PricedCall[]): LargeInput[] {
  const found: LargeInput[] = [];
  // A client's side requests, such as those for a title, go to another model.
  const histories = new Map<string, { before: PricedCall; carried: LargeInput[] }>();
  for (const call of mainCalls(calls).filter(sizeOf)) {
    const key = `${call.sub_agent} ${call.model}`;
    if (call.compacted) histories.delete(key);
    const { before, carried: earlier = [] } = histories.get(key) ?? {};
    const carried = earlier.filter((input) => sizeOf(call) >= 0.9 * sizeOf(input.call));
    // Growth that was read from the cache is an earlier history coming back, and nothing new.
    const start =
      before && Math.max(sizeOf(before) + (before.usage?.output_tokens ?? 0), call.usage?.cache_read_tokens ?? 0);
    const tokens = start ? sizeOf(call) - start : 0;
    if (before && tokens >= LARGE_INPUT_TOKENS) {
      const input = { call, before, tokens, carriers: 0, usd: 0 };
      carried.push(input);
      found.push(input);
    }
    let left = promptCost(call.price);
    for (const input of carried) {
      const end = Math.min(sizeOf(input.call), sizeOf(call));
      const usd = Math.min(stretchCost(call.price ?? [], end - input.tokens, input.tokens), left);
      left -= usd;
      input.usd += usd;
      input.carriers++;
    }
    histories.set(key, { before: call, carried });
  }
  return found.sort((a, b) => b.usd - a.usd);
}

function highest(calls: PricedCall[], of: (call: PricedCall) => number): PricedCall | undefined {
  return calls.reduce<PricedCall | undefined>((best, call) => (best && of(best) >= of(call) ? best : call), undefined);
}

/** Why a session cost what it did. `calls` are oldest first, and `source` names where the first of `large` came from. */
export function explainCost(calls: PricedCall[], large: LargeInput[], source: string | null): SessionExplanation {
  const costs = known(calls.map(({ cost_usd }) => cost_usd));
  const total = sum(costs);
  if (total === 0) return { cost_usd: costs.length > 0 ? 0 : null, reasons: [], summary: '' };
  const usd = usdColumn([total]);
  const main = mainCalls(calls).filter(({ cost_usd }) => cost_usd);
  const over = (of: (call: PricedCall) => number, among: PricedCall[] = main): number => sum(among.map(of));
  const reasons: CostReason[] = [];
  function add(
    kind: CostReason['kind'],
    cost_usd: number,
    at: PricedCall | undefined,
    text: (amount: string) => string,
  ): void {
    if (cost_usd <= total * 1e-9) return;
    reasons.push({
      kind,
      cost_usd,
      text: text(`${usd(cost_usd)} (${percent(cost_usd / total)})`),
      capture: at?.capture ?? null,
    });
  }

  const expired = main.filter(({ missed }) => missed > 0);
  // A source may state a cost below the list price, by which a signal goes.
  const expiryOf = (call: PricedCall): number => Math.max(call.prompt_usd - call.long_usd - promptCost(call.price), 0);
  add(
    'cache_expiry',
    over(expiryOf, expired),
    highest(expired, expiryOf),
    (amount) =>
      `The cache expired during ${plural(expired.length, 'pause')}, and sending the history again cost ${amount}.`,
  );

  const long = main.filter(({ long_tokens }) => long_tokens > 0);
  const peak = highest(long, sizeOf);
  add(
    'long_context',
    over(({ long_usd }) => long_usd),
    peak,
    (amount) =>
      `The prompt reached ${formatCount(peak && sizeOf(peak))} tokens, and the part past ${formatCount(LONG_PROMPT_TOKENS)} cost ${amount} over ${plural(long.length, 'call')}.`,
  );

  const [first] = large;
  const largest = `${formatCount(first?.tokens)} tokens${source ? ` from ${source}` : ''}`;
  const carriers = plural(first?.carriers ?? 0, 'call');
  const largeUsd = sum(large.map((input) => input.usd));
  add('large_input', largeUsd, first?.call, (amount) =>
    large.length === 1
      ? `One step added ${largest}, and carrying that for ${carriers} cost ${amount}.`
      : `Carrying ${formatCount(large.length)} large results or messages cost ${amount}, most of all ${largest} for ${carriers}.`,
  );

  const delegated = mainCalls(calls) === calls ? [] : calls.filter(({ sub_agent }) => sub_agent !== null);
  const agents = new Set(delegated.map(({ sub_agent }) => sub_agent)).size;
  add(
    'sub_agents',
    over(({ cost_usd }) => cost_usd ?? 0, delegated),
    delegated[0],
    (amount) => `${plural(agents, 'sub-agent')} made ${plural(delegated.length, 'call')}, which cost ${amount}.`,
  );

  const written = over(({ usage }) => usage?.output_tokens ?? 0);
  const outputOf = ({ cost_usd, prompt_usd }: PricedCall): number => (cost_usd ?? 0) - prompt_usd;
  add(
    'output',
    over(outputOf),
    highest(main, outputOf),
    (amount) => `The model wrote ${plural(written, 'token')}, which cost ${amount}.`,
  );

  reasons.sort((a, b) => b.cost_usd - a.cost_usd);
  const [input, cached] = [over(sizeOf), over(({ usage }) => usage?.cache_read_tokens ?? 0)];
  add(
    'input',
    over(({ price }) => promptCost(price)) - largeUsd,
    undefined,
    (amount) =>
      `Ordinary input cost ${amount}: ${plural(main.length, 'call')} of ${formatCount(input / main.length)} tokens on average, ${percent(cached / input)} read from the cache.`,
  );

  const telling = reasons.filter(({ cost_usd }) => cost_usd >= SMALLEST_SHARE * total);
  // The largest reason is always given, even where it is the ordinary input.
  const biggest = Math.max(...telling.map(({ cost_usd }) => cost_usd));
  const isKept = ({ cost_usd }: CostReason): boolean => cost_usd === biggest;
  const others = telling.filter((reason) => !isKept(reason)).slice(0, SENTENCES - 1);
  const said = telling.filter((reason) => isKept(reason) || others.includes(reason)).slice(0, SENTENCES);
  return { cost_usd: total, reasons, summary: said.map(({ text }) => text).join(' ') };
}
