import pc from 'picocolors';
import { joinNonEmpty, type OptionalText, oneLine, paragraphs, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { newestPrompt } from '@/core/captures/user-prompts';
import type { CaptureDetail, CaptureSummary } from '@/core/captures/views';
import { formatUsd } from '@/core/format/money';
import { excerpt } from '@/core/text';
import { type BriefCall, briefCall } from '@/core/tools/brief-call';
import { withoutMiddle } from '@/core/tools/cap-text';
import type { PromptPreview } from '@/services/benchmarks/from-captures/add-to-benchmark';

export interface BriefCapture
  extends Pick<CaptureDetail, 'id' | 'timestamp' | 'team' | 'session' | 'run_id' | 'model' | 'cost_usd' | 'score'>,
    Pick<CaptureDetail, 'failing' | 'cause' | 'error' | 'text' | 'assertions'> {
  /** The person's newest message in the request. Null where content is not kept. */
  message: string | null;
  tool_calls: BriefCall[];
}

export function briefCapture(capture: CaptureDetail, length: number): BriefCapture {
  const { id, timestamp, team, session, run_id, model, cost_usd, score, failing, cause, error, assertions } = capture;
  return {
    ...{ id, timestamp, team, session, run_id, model, cost_usd, score, failing, cause, error },
    message: capture.record && withoutMiddle(newestPrompt(capture.conversation), length),
    tool_calls: capture.tool_calls.map((call) => briefCall(call, length)),
    text: withoutMiddle(capture.text, length),
    assertions,
  };
}

export function describeCaptures(captures: CaptureSummary[]): string {
  if (captures.length === 0) return 'No captures match.';
  const rows = captures.map(({ id, timestamp, model, preview, failure }) => [
    id,
    timestamp.slice(0, 16).replace('T', ' '),
    model ?? '',
    excerpt(preview ?? '', 40),
    excerpt(failure?.message ?? '', 60),
  ]);
  return table(['Capture', 'Time (UTC)', 'Model', 'Prompt', 'Failure'], rows);
}

function indented(text: string, mark: string = '  '): string {
  return safeText(text.trim()).replace(/^/gm, mark);
}

export function toolCallLines({ name, arguments: given, result, error, from_code }: BriefCall): OptionalText[] {
  return [
    `${from_code ? 'From that code: ' : ''}${pc.bold(oneLine(name))} ${oneLine(typeof given === 'string' ? given : JSON.stringify(given ?? {}))}`,
    result && result !== error && indented(result),
    error && `  ${pc.red('Failed')}: ${oneLine(error)}`,
  ];
}

export function describeCapture(capture: BriefCapture): string {
  const { id, timestamp, team, session, model, cost_usd, message, error, text } = capture;
  const facts = [timestamp, model, cost_usd !== null && formatUsd(cost_usd), `team ${team}`, `session ${session}`];
  return paragraphs([
    [pc.bold(`Capture ${id}`), oneLine(joinNonEmpty(facts, ' · '))],
    [message === null ? pc.dim('Its content is not kept.') : message && indented(message, '> ')],
    ...capture.tool_calls.map(toolCallLines),
    [safeText(text.trim()), error && `${pc.red('Error')}: ${oneLine(error)}`],
    capture.assertions.map(({ type, label = type, passed, expected = '', actual = '' }) =>
      passed === false
        ? `${pc.red('✗')} ${oneLine(label)}\n    expected: ${oneLine(expected)}\n    actual:   ${oneLine(actual)}`
        : `${passed ? pc.green('✓') : '?'} ${oneLine(label)}`,
    ),
  ]);
}

export function describeTest({
  path,
  added,
  failing,
  warnings,
  written,
}: PromptPreview & { written: boolean }): string {
  const outcome =
    failing.length > 0
      ? `It fails on this capture: ${failing.join('; ')}`
      : 'No assertion fails on this capture. If its reply was wrong, add --reply-contains.';
  return safeText(
    paragraphs([
      [added.replace(/^\r?\n/, '').trimEnd()],
      [outcome, ...warnings],
      [`${written ? 'Added' : 'Would add'} this to ${path}. It may end up in git, so check it for personal data.`],
    ]),
  );
}
