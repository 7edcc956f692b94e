import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { jsonText, visibleText } from '@/core/dialects/parts';
import { SkillgaugeError } from '@/core/errors';
import { formatCount } from '@/core/format/number';
import type { ModelCall } from '@/core/models/model-call';
import type { Capture } from '@/core/records/capture';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import type { SkillSnapshot } from '@/core/skills/skill';
import { withPlainNewlines } from '@/core/text';
import { condenseTrace, entry, shortened } from './condense-trace';
import { PROPOSE_EDITS } from './edits';
import { plainWords } from './plain-words';
import type { Edit, Objective } from './proposal';
import { GOALS, PROPOSE_EDITS_TOOL, PROPOSER_SYSTEM } from './proposer-instructions';

/** For the whole request. */
export const REQUEST_TOKENS = 32_000;
const LARGEST_SKILL_TOKENS = 20_000;
/** Traces are condensed harder before any of them is dropped. */
const TEXT_LENGTHS = [1500, 600] as const;
const SHORTEST_TEXT = 200;
export const MOST_REJECTED = 5;
const MOST_LESSONS = 8;

export interface RejectedEdit {
  edits: Edit[];
  reason: string;
}

export interface ProposerInput {
  skill: Pick<SkillSnapshot, 'name' | 'text'>;
  objective: Objective;
  /** Of training prompts alone, the most telling first. */
  captures: readonly Capture[];
  /** The newest first. */
  rejected: readonly RejectedEdit[];
  /** How a loop's earlier rounds went, the oldest first. */
  lessons?: readonly string[];
  held_out: readonly BenchmarkPrompt[];
}

/** What the agent had besides the skill: the other skills' descriptions, and what its tools can do. */
function describeAgent({ exchanges }: Capture): string {
  const { messages = [], tools = [] } = exchanges[0]?.request ?? {};
  const system = messages.filter(({ role }) => role === 'system').map(({ parts }) => visibleText(parts));
  const http = tools.find(({ name }) => name === HTTP_REQUEST);
  return [
    '<agent>',
    entry('System prompt', shortened(system.join('\n'), 3000)),
    entry('Tools', shortened(tools.map(({ name }) => name).join(', '), 1000)),
    ...(http ? [entry(`Definition of ${HTTP_REQUEST}`, shortened(jsonText(http.definition), 1200))] : []),
    '</agent>',
  ].join('\n');
}

/** A reviewer may quote a held-out prompt in a reason or an edit, and it must not reach the proposer that way. */
function describeEarlier({ rejected, lessons = [], held_out }: ProposerInput): string[] {
  const secrets =
    rejected.length + lessons.length > 0 ? held_out.flatMap(({ turns }) => turns.map(plainWords)).filter(Boolean) : [];
  const safe = (text: string): string => {
    const words = ` ${plainWords(text)} `;
    return secrets.some((secret) => words.includes(` ${secret} `))
      ? '(withheld: it quotes a held-out prompt)'
      : shortened(text, 300);
  };
  const tried = rejected.slice(0, MOST_REJECTED).map(({ edits, reason }) => {
    const lines = edits
      .slice(0, 4)
      .flatMap(({ find, replace }) => [entry('Find', safe(find)), entry('Replace', safe(replace))]);
    return ['<rejected_edit>', ...lines, entry('Reason', safe(reason)), '</rejected_edit>'].join('\n');
  });
  const learned = lessons.slice(-MOST_LESSONS).map((lesson) => entry('Lesson', safe(lesson)));
  return learned.length === 0 ? tried : [...tried, ['<earlier_rounds>', ...learned, '</earlier_rounds>'].join('\n')];
}

function fitTraces({ captures, skill }: ProposerInput, tokens: number): string[] {
  const condensed = (length: number): string[] => captures.map((capture) => condenseTrace(capture, skill.name, length));
  const fits = (traces: string[]): boolean => textTokens(traces.join('\n\n')) <= tokens;
  const traces = TEXT_LENGTHS.map(condensed).find(fits) ?? condensed(SHORTEST_TEXT);
  while (traces.length > 1 && !fits(traces)) traces.pop();
  return traces;
}

/** The one call that asks for a fix, and how many of the captures found room in it. */
export function proposerRequest(input: ProposerInput): { call: ModelCall; shown: number } {
  const { skill, captures, objective } = input;
  if (textTokens(skill.text) > LARGEST_SKILL_TOKENS) {
    const limit = `${formatCount(LARGEST_SKILL_TOKENS)} tokens`;
    throw new SkillgaugeError(
      'too_large',
      `The SKILL.md of "${skill.name}" is over ${limit}, the most that a proposer is sent.`,
    );
  }
  const text = withPlainNewlines(skill.text).replace(/\n?$/, '\n');
  const lead = [
    `<skill name="${skill.name.replaceAll('"', "'")}">\n${text}</skill>`,
    ...captures.slice(0, 1).map(describeAgent),
    ...describeEarlier(input),
  ];
  const fixed = [PROPOSER_SYSTEM, jsonText(PROPOSE_EDITS_TOOL), ...lead, GOALS[objective]].join('\n\n');
  const traces = fitTraces(input, REQUEST_TOKENS - textTokens(fixed));
  return {
    call: {
      system: PROPOSER_SYSTEM,
      turns: [{ role: 'user', text: [...lead, ...traces, GOALS[objective]].join('\n\n') }],
      tools: [PROPOSE_EDITS_TOOL],
      force_tool: PROPOSE_EDITS,
    },
    shown: traces.length,
  };
}
