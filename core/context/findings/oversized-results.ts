import { LARGE_RESULT_TOKENS } from '@/core/context/audit/heaviest-fields';
import type { SeenResult } from '@/core/context/audit/observe';
import type { ResultSource } from '@/core/context/client-content';
import { tokensOf } from '@/core/context/kinds';
import { formatCount, formatShare, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { type AuditedCall, type CallCosts, charge, findingOf, reportedSize, type Traffic } from './call-costs';
import type { Finding } from './finding';

const FEWEST_RESULTS = 3;
const SMALLEST_SHARE = 0.1;
const FIELDS = 5;

/** What the model wrote next is the only sign of how much it needed. */
function isOversized({ tokens, answer_tokens }: SeenResult): boolean {
  return tokens >= LARGE_RESULT_TOKENS && answer_tokens < tokens / 10;
}

function fieldSizes(results: SeenResult[]): Finding['parts'] {
  const fields = results.flatMap(({ fields, tokens }) =>
    fields.map(({ path, share }) => ({ path, tokens: share * tokens })),
  );
  return [...groupBy(fields, ({ path }) => path)]
    .map(([name, own]) => ({ name, tokens: tokensOf(own) / results.length }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, FIELDS);
}

/** The distinct large results and their share, if there are enough of them. */
function largeResultsIn(
  copies: { call: AuditedCall; result: SeenResult }[],
): { large: SeenResult[]; share: number } | null {
  const distinct = new Map<string, SeenResult>();
  for (const { call, result } of copies) distinct.set(`${call.session} ${result.call_id} ${result.tokens}`, result);
  const large = [...distinct.values()].filter(isOversized);
  const share = large.length / distinct.size;
  return large.length >= FEWEST_RESULTS && share >= SMALLEST_SHARE ? { large, share } : null;
}

function adviceFor({ kind, name }: ResultSource, heaviest: string | undefined): string {
  if (kind === 'file')
    return 'Split this file, or say in the project’s instructions or the skill that it is to be searched and read in ranges.';
  if (kind === 'command')
    return `Say in the project’s instructions or the skill how to keep the output of ${name} short: a quiet or summary flag, a narrower path, or a filter.`;
  return heaviest
    ? `Ask for only the fields that are needed, or have the tool leave out ${heaviest}, and page long lists.`
    : 'Have the tool return an excerpt or a page, with a way to ask for more.';
}

const RESULTS_OF = { tool: 'its results', file: 'the reads of this file', command: 'this command’s results' };

/** Tools, files and commands that often return much and lead to little. A result is paid for again on each call that has it as history. */
export function findOversizedResults(traffic: Traffic): Finding[] {
  const all = traffic.calls.flatMap((call) =>
    call.outside_sample
      ? []
      : call.results.flatMap((result) => (result.source ? { call, result, source: result.source } : [])),
  );
  const keyOf = ({ kind, name }: ResultSource): string => (kind === 'tool' ? name : `${kind}\0${name}`);
  return [...groupBy(all, ({ source }) => keyOf(source))].flatMap(([key, reported]) => {
    // What a record reports comes again in the next request, and must not count twice.
    const sent = reported.filter(({ result }) => result.sent);
    const copies = sent.length > 0 ? sent : reported;
    // A long past of small results must not hide a tool that has lately begun to return large ones.
    const found = largeResultsIn(copies.filter(({ call }) => call.recent > 0)) ?? largeResultsIn(copies);
    const source = reported[0]?.source;
    if (!source || !found) return [];
    const { large, share } = found;

    const costs: CallCosts = new Map();
    for (const { call, result } of copies)
      if (isOversized(result)) charge(costs, call, result.at, result.tokens - (result.dropped ?? 0));
    const inTokens = reportedSize(costs.keys());
    const parts = fieldSizes(large).map(({ name, tokens }) => ({ name, tokens: inTokens(tokens) }));
    return findingOf(traffic, key, costs, {
      kind: 'oversized_result',
      name: source.name,
      summary: `${formatShare(share)} of ${RESULTS_OF[source.kind]} were large (${plural(large.length, 'time')}, ${formatCount(inTokens(tokensOf(large) / large.length))} tokens on average), and the model’s next turn was under a tenth of that. Each is paid for again by every later call that carries it.`,
      next_step: adviceFor(source, parts[0]?.name),
      parts,
    });
  });
}
