import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { openTools } from '@/adapters/tools/open-tools';
import { checkAssertions } from '@/core/benchmarks/assertions/check-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { SkillSnapshot } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import { complete } from '@/demo/model/complete';
import { converse } from '@/demo/traffic/converse';

export const SKILLS_FOLDER = fileURLToPath(new URL('../skills', import.meta.url));

export interface Example {
  benchmark: Benchmark;
  /** The skill under test comes first. */
  skills: SkillSnapshot[];
  text: string;
}

export type ExampleTrial = Awaited<ReturnType<typeof runExample>>[number];

const stamp = () => ({ id: 'test', time: 0 });

export async function loadExample(name: string): Promise<Example> {
  const { benchmark, skills } = await readBenchmarkFile(join(SKILLS_FOLDER, name, 'benchmark.yaml'));
  return { benchmark, skills: skills.map(({ snapshot }) => snapshot), text: skills[0]?.snapshot.text ?? '' };
}

/** Every prompt once, with the real tools and assertions but no database, and with `text` as the first skill. */
export async function runExample({ benchmark, skills }: Example, text: string, env: Record<string, string>) {
  const tried = skills.map((skill, index) => (index === 0 ? withSkillText(skill, text) : skill));
  const toolbox = await openTools({ benchmark, skills: tried, connectors: {}, env, folder: SKILLS_FOLDER });
  const agent = { model: 'simulated', system_prompt: benchmark.system_prompt, toolbox };
  const trials = benchmark.prompts.map(async ({ id, split, turns, asserts }) => {
    const calls = [];
    for await (const call of converse(agent, turns, stamp)) calls.push(call);
    const replies = calls.flatMap(({ response }) => (response.status === 200 ? [response.body] : []));
    const subject = {
      turns,
      text: replies.at(-1)?.choices[0].message.content ?? '',
      tool_calls: calls.flatMap(({ tool_calls }) => tool_calls),
      total_tokens: replies.reduce((sum, { usage }) => sum + usage.total_tokens, 0),
      cost_usd: null,
      steps: calls.length,
      duration_ms: null,
    };
    const failures = (await checkAssertions(asserts, subject, null)).filter(({ passed }) => !passed);
    return { id, split, ...subject, failures, passed: failures.length === 0 };
  });
  return Promise.all(trials).finally(() => toolbox.close());
}

/** Shows the simulated proposer the training trials alone, and applies its edits. */
export function proposeFrom(name: string, text: string, trials: ExampleTrial[]) {
  const traces = trials.filter(({ split }) => split === 'train').map(traceOf);
  const request = {
    model: 'simulated',
    tools: [{ type: 'function', function: { name: 'propose_edits' } }],
    messages: [{ role: 'user', content: [`<skill name="${name}">\n${text}</skill>`, ...traces].join('\n') }],
  };
  const { status, body } = complete(request, stamp());
  if (status !== 200) throw new Error(JSON.stringify(body));
  const proposal: { rationale: string; edits: { find: string; replace: string }[] } = JSON.parse(
    body.choices[0].message.tool_calls?.[0]?.function.arguments ?? '',
  );
  const edited = proposal.edits.reduce((current, { find, replace }) => {
    if (current.split(find).length !== 2) throw new Error(`"${find}" does not match exactly once`);
    return current.replace(find, () => replace);
  }, text);
  return { ...proposal, edited };
}

function traceOf({ passed, turns, tool_calls, text, failures }: ExampleTrial): string {
  const condense = (result: string) => result.replace(/^(.{400}).+(.{200})$/s, '$1 […] $2');
  return [
    `<trace outcome="${passed ? 'passed' : 'failed'}">`,
    `Prompt: ${turns[0]}`,
    ...tool_calls.flatMap((call) => [
      `Tool call: ${call.name} ${JSON.stringify(call.arguments)}`,
      `Tool result: ${condense(call.result ?? '')}`,
    ]),
    `Reply: ${text}`,
    ...failures.map(({ label, expected, actual }) => `Failed assertion: ${label}, expected ${expected}, saw ${actual}`),
    '</trace>',
  ].join('\n');
}
