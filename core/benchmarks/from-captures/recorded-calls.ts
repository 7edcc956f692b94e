import { injectedBody } from '@/core/captures/user-prompts';
import { worstFailure } from '@/core/clients/diagnose';
import { CLIENT_PROFILES, type Meaning, meaningsOf, refusalIn, unansweredCall } from '@/core/clients/profiles';
import { asObject, asText } from '@/core/json';
import type { Message, ToolCall } from '@/core/records/capture';
import { codeOf } from '@/core/records/inner-calls';
import { BASH, HTTP_REQUEST, READ_FILE, READ_SKILL } from '@/core/records/tool-names';
import { injectedSkill, skillOfCall, trafficName } from '@/core/skills/loads';
import { withoutMiddle } from '@/core/tools/cap-text';

/** A tool call of real traffic, as a benchmark's run would have it. */
export interface RecordedCall extends ToolCall {
  /** What the agent said as it made the call. */
  said?: string;
  /** It belongs to the capture that the test is made from. */
  chosen?: boolean;
  /** The uncut result, if it read a file without asking for only a part. */
  whole_file?: string;
}

/** A run cuts any result at the first by default. A shell's or a file's is cut sooner, to keep the benchmark readable. */
const LONGEST = { result: 50_000, failed: 20_000, own: 6000 };

/** Codex opens every command's result with these lines, whether it worked or not. */
const RESULT_HEADER =
  /^(?:(?:Command|Chunk ID|Wall time|Exit code|Original token count|Total output lines): .*\n|Process (?:exited|running) .*\n)+Output:\n?/;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;

/** Codex fetches the rest of a slow command's output with further calls. In a run, the command has all of it. */
function withPollsJoined(calls: readonly RecordedCall[]): RecordedCall[] {
  const running = new Map<string, RecordedCall>();
  return calls.flatMap((original) => {
    const [header = ''] = RESULT_HEADER.exec(original.result ?? '') ?? [];
    if (!header) return original;
    const { session_id, chars } = asObject(original.arguments);
    const command = chars ? undefined : running.get(String(session_id));
    const call = command ?? { ...original, result: '' };
    const code = /^(?:Exit code:|Process exited with code) (-?[1-9]\d*)/m.exec(header)?.[1];
    call.result = `${code ? `Exit code ${code}\n` : ''}${call.result}${original.result?.slice(header.length)}`;
    call.error = original.error;
    call.chosen ||= original.chosen;
    const session = STILL_RUNNING.exec(header)?.[1];
    if (session && !command) running.set(session, call);
    return command ? [] : call;
  });
}

/** Empty for an app's own tool that only shares its name with a client's. */
function builtinMeanings(call: ToolCall): Meaning[] {
  const isWhole = ({ arguments: given }: Meaning): boolean => asText(given.command ?? given.path) !== null;
  const known = CLIENT_PROFILES.map((profile) => meaningsOf(profile, call).filter(isWhole));
  return known.find((meanings) => meanings.length > 0) ?? [];
}

function underBuiltinNames(call: RecordedCall, messages: readonly Message[]): RecordedCall[] {
  if (call.name === READ_SKILL) return [call];
  const meanings = builtinMeanings(call);
  const skill = skillOfCall(call);
  // A command that reads a skill may have failed in its other part.
  if (skill !== null && (call.error === null || meanings.length === 0)) {
    const name = trafficName(skill);
    const result = injectedBody(messages, name) ?? (/\n/.test(call.result ?? '') || call.error ? call.result : null);
    return [{ ...call, name: READ_SKILL, arguments: { name }, result }];
  }
  const length = meanings.length === 0 ? LONGEST.result : call.error === null ? LONGEST.own : LONGEST.failed;
  const result = call.name === HTTP_REQUEST ? call.result : call.result && withoutMiddle(call.result, length);
  if (meanings.length === 0) return [{ ...call, result }];
  // A patch of several files fails as a whole, at the file that its error names.
  const named = meanings.find(({ name, arguments: given }) => name !== BASH && result?.includes(String(given.path)));
  return (call.error !== null && named ? [named] : meanings).map((meaning, index) => ({
    ...call,
    ...meaning,
    result,
    client_name: call.name,
    ...(meaning.name === READ_FILE &&
      Object.keys(asObject(call.arguments)).length === 1 && { whole_file: call.result ?? '' }),
    said: index === 0 ? call.said : undefined,
  }));
}

/**
 * The calls that ran, under the built-in agent's names, so that a test means the same on every agent. A skill that the
 * person named in these messages comes first, as a load.
 */
export function recordedCalls(calls: readonly RecordedCall[], messages: readonly Message[]): RecordedCall[] {
  const isCancelled = (call: ToolCall): boolean =>
    call.error !== null && worstFailure([call])?.category === 'cancelled';
  const ran = calls.filter(
    (call) => (call.result ?? call.error) !== null && !refusalIn(call.result ?? '') && !isCancelled(call),
  );
  // No model writes the same code twice, so a test takes the calls that the code made.
  const made = withPollsJoined(ran.filter((call) => codeOf(call) === null)).flatMap((call) =>
    underBuiltinNames(call, messages),
  );
  const loaded = new Set(made.map(skillOfCall));
  const typed = messages
    .flatMap(({ role, parts }) => (role === 'user' ? parts : []))
    .flatMap((part) => {
      const skill = injectedSkill(part);
      const name = skill && trafficName(skill);
      if (!name || loaded.has(name) || part.type !== 'text') return [];
      loaded.add(name);
      return { ...unansweredCall(null, READ_SKILL, { name }), result: injectedBody(messages, name) ?? part.text };
    });
  return [...typed, ...made];
}
