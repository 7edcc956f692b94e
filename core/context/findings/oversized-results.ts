import { sum } from '@/core/arithmetic';
import { LARGE_RESULT_TOKENS } from '@/core/context/audit/heaviest-fields';
import type { SeenResult } from '@/core/context/audit/observe';
import type { ResultSource } from '@/core/context/client-content';
import { tokensOf } from '@/core/context/kinds';
import { formatCount, formatShare, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { type AuditedCall, type CallCosts, charge, findingOf, reportedSize, type Traffic } from './call-costs';
import type { ChargedFinding } from './charges';
import type { Finding } from './finding';

const FEWEST_RESULTS = 3;
const SMALLEST_SHARE = 0.1;
const FIELDS = 5;
const FILES = 20;

/** A result in one of the calls that carry it. */
interface Copy {
  call: AuditedCall;
  result: SeenResult;
}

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
function largeResultsIn(copies: Copy[]): { large: SeenResult[]; share: number } | null {
  const distinct = new Map<string, SeenResult>();
  for (const { call, result } of copies) distinct.set(`${call.session} ${result.call_id} ${result.tokens}`, result);
  const large = [...distinct.values()].filter(isOversized);
  const share = large.length / distinct.size;
  return large.length >= FEWEST_RESULTS && share >= SMALLEST_SHARE ? { large, share } : null;
}

/** The large results of one source, and the calls that carried them. */
interface Oversized {
  source: ResultSource;
  large: SeenResult[];
  share: number;
  copies: Copy[];
}

function costsOf(copies: Copy[]): CallCosts {
  const costs: CallCosts = new Map();
  for (const { call, result } of copies) charge(costs, call, result.at, result.tokens - (result.dropped ?? 0));
  return costs;
}

const CARRIED = 'Each is paid for again by every later call that carries it.';

function ownFinding(traffic: Traffic, key: string, { source, large, share, copies }: Oversized): ChargedFinding[] {
  const costs = costsOf(copies);
  const inTokens = reportedSize(costs.keys());
  const parts = fieldSizes(large).map(({ name, tokens }) => ({ name, tokens: inTokens(tokens) }));
  const isCommand = source.kind === 'command';
  const ofTool = parts[0]
    ? `Ask for only the fields that are needed, or have the tool leave out ${parts[0].name}, and page long lists.`
    : 'Have the tool return an excerpt or a page, with a way to ask for more.';
  return findingOf(traffic, key, costs, {
    kind: 'oversized_result',
    name: source.name,
    summary: `${formatShare(share)} of ${isCommand ? 'this command’s' : 'its'} results were large, ${formatCount(inTokens(tokensOf(large) / large.length))} tokens on average, and the model’s next turn was under a tenth of that. ${CARRIED}`,
    next_step: isCommand
      ? `Say in the project’s instructions or the skill how to keep the output of “${source.name}” short: a quiet or summary flag, a narrower path, or a filter.`
      : ofTool,
    parts,
  });
}

/** A project has many large files and one remedy for them, so they make one finding. */
function filesFinding(traffic: Traffic, files: Oversized[]): ChargedFinding[] {
  const costs = costsOf(files.flatMap(({ copies }) => copies));
  const calls = sum([...costs.keys()].map(({ weight }) => weight));
  const onAverage = (copies: Copy[]): number =>
    Math.round(sum([...costsOf(copies)].map(([{ weight }, { tokens }]) => tokens * weight)) / (calls || 1));
  const parts = files
    .map(({ source, copies }) => ({ name: source.name, tokens: onAverage(copies) }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, FILES);
  const others = files.length > 1 ? ` and ${plural(files.length - 1, 'more file')}` : '';
  return findingOf(traffic, '\0files', costs, {
    kind: 'oversized_result',
    name: `${parts[0]?.name}${others}`,
    summary: `Agents read ${files.length > 1 ? 'these files' : 'this file'} whole or in large parts ${plural(sum(files.map(({ large }) => large.length)), 'time')}, and the model’s next turn was under a tenth of what it had read. ${CARRIED}`,
    next_step:
      'Split the files that cost most, or say in the project’s instructions that they are to be searched first and read in ranges.',
    parts,
  });
}

/** Tools, commands and files that often return much and lead to little. */
export function findOversizedResults(traffic: Traffic): ChargedFinding[] {
  const all = traffic.calls.flatMap((call) =>
    call.outside_sample
      ? []
      : call.results.flatMap((result) => (result.source ? { call, result, source: result.source } : [])),
  );
  const keyOf = ({ kind, name }: ResultSource): string => (kind === 'tool' ? name : `${kind}\0${name}`);
  const oversized = [...groupBy(all, ({ source }) => keyOf(source)).values()].flatMap((reported): Oversized[] => {
    // What a record reports comes again in the next request, and must not count twice.
    const sent = reported.filter(({ result }) => result.sent);
    const copies = sent.length > 0 ? sent : reported;
    // A long past of small results must not hide a tool that has lately begun to return large ones.
    const [lately, ever] = [largeResultsIn(copies.filter(({ call }) => call.recent > 0)), largeResultsIn(copies)];
    const [source, found] = [reported[0]?.source, ever ?? lately];
    return source && found ? [{ source, ...found, copies: copies.filter(({ result }) => isOversized(result)) }] : [];
  });
  const isFile = ({ source }: Oversized): boolean => source.kind === 'file';
  return [
    ...oversized.flatMap((each) => (isFile(each) ? [] : ownFinding(traffic, keyOf(each.source), each))),
    ...filesFinding(traffic, oversized.filter(isFile)),
  ];
}
