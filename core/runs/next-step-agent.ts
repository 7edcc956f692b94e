import { posix } from 'node:path';
import { type Agent, type AgentEnding, endingAt, endingFor } from '@/core/agents/agent';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { fileMark } from '@/core/benchmarks/from-captures/moment-benchmark';
import { filesNamed, onlyReads } from '@/core/benchmarks/from-captures/skill-files';
import { unansweredCall } from '@/core/clients/profiles';
import { asObject, asText } from '@/core/json';
import type { ModelAnswer, Turn } from '@/core/models/model-call';
import type { ToolCall } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { escapeRegExp } from '@/core/text';
import { withoutMiddle } from '@/core/tools/cap-text';
import { timedCall } from '@/core/tools/timed-call';
import type { Toolbox } from '@/core/tools/toolbox';

export const NEXT_STEP_NOTE =
  'You are in the middle of a task, and the message quotes what has happened so far. Take your next step now: call a tool, or reply if the work is done.';

/** The person's message comes last in the quote, and must not be taken for a new request. */
const GO_ON = '<next_step>Go on from where the work so far ends. Do not begin again.</next_step>';
const NOT_RUN = 'Not run: only the choice of this step is tested.';
/** The model may read the skill's files in so many calls before the step that counts. */
const MOST_READS = 2;
/** In characters, of a file other than SKILL.md. */
const LONGEST_FILE = 24_000;
const MOST_SCRIPTS = 3;

type Call = Pick<ToolCall, 'id' | 'name' | 'arguments'>;

function textsOf({ files }: SkillSnapshot): Map<string, string> {
  return new Map(
    files.flatMap(({ path, content }) => {
      const text = textOf(content);
      return text === null ? [] : [[path, maskSecrets(path === SKILL_FILE ? text : withoutMiddle(text, LONGEST_FILE))]];
    }),
  );
}

/** Puts each file's text in place of its first mark. */
function withFiles(message: string, texts: Map<string, string>): string {
  const due = new Map([...texts].map(([path, text]) => [fileMark(path), text]));
  return message.replace(new RegExp([...due.keys()].map(escapeRegExp).join('|'), 'g'), (mark) => {
    const text = due.get(mark) ?? '(the same text as above)';
    due.delete(mark);
    return text;
  });
}

/** The skill's files that a command names, and those that they name in turn. */
export function scriptsOf({ arguments: given }: Pick<Call, 'arguments'>, skill: SkillSnapshot): [string, string][] {
  const command = asText(asObject(given).command);
  const files = command === null ? [] : [...textsOf(skill)].filter(([path]) => !/\.md$/i.test(path));
  const namedIn = (text: string): [string, string][] =>
    files.filter(([path]) => new RegExp(`(?<![\\w.-])${escapeRegExp(posix.basename(path))}(?![\\w.-])`).test(text));
  const direct = namedIn(command ?? '');
  return [...new Map([...direct, ...direct.flatMap(([, text]) => namedIn(text))])].slice(0, MOST_SCRIPTS);
}

/**
 * The agent of a moment. It gets the recorded conversation with this version's text in it, and takes one step, which
 * is recorded and not carried out. Reading the skill's files is no step. A script that the step would run is recorded
 * with it, since the judge can tell two versions of a script apart only by reading them.
 */
export function nextStepAgent(benchmark: Benchmark, toolbox: Toolbox, skill: SkillSnapshot): Agent {
  const system = [benchmark.system_prompt, toolbox.skill_listing, NEXT_STEP_NOTE].filter(Boolean).join('\n\n');
  const texts = textsOf(skill);
  const answered = ({ id, name, arguments: given }: Call, result: string): ToolCall => ({
    ...unansweredCall(id, name, given),
    result,
    own: true,
  });
  function notRun(call: Call): ToolCall {
    const scripts = scriptsOf(call, skill).map(([path, text]) => `The skill's ${path} is now:\n${text}`);
    return answered(call, [NOT_RUN, ...scripts].join('\n\n'));
  }
  const filesRead = (call: Call): string[] =>
    onlyReads(call) ? filesNamed(call, skill.name).flatMap((path) => texts.get(path) ?? []) : [];

  return {
    skills_folder: 'skills',
    paths: [],
    async run({ messages, model, tools, signal }) {
      const answers: ModelAnswer[] = [];
      const tool_calls: ToolCall[] = [];
      const turns: Turn[] = [{ role: 'user', text: withFiles([...messages, GO_ON].join('\n\n'), texts) }];
      const read = async (call: Call): Promise<ToolCall> =>
        call.name === READ_SKILL ? timedCall(call, tools, signal) : answered(call, filesRead(call).join('\n'));

      async function takeStep(): Promise<AgentEnding> {
        const answer = await model.call({ system, turns, tools: tools.tools }, signal);
        answers.push(answer);
        const early = endingAt(answer);
        if (early) return early;
        const asked = answer.exchange.reply.parts.filter((part) => part.type === 'tool_call');
        const isReading = asked.every((call) => call.name === READ_SKILL || filesRead(call).length > 0);
        if (asked.length === 0 || !isReading || answers.length > MOST_READS) {
          tool_calls.push(...asked.map(notRun));
          return { kind: 'answered' };
        }
        const made = await Promise.all(asked.map(read));
        tool_calls.push(...made);
        const results = made.map(({ id, name, result, error }) => ({
          id,
          name,
          text: result ?? '',
          is_error: !!error,
        }));
        turns.push(answer.turn, { role: 'tool', answers: results });
        return takeStep();
      }
      return { answers, tool_calls, ending: await takeStep().catch(endingFor) };
    },
  };
}
