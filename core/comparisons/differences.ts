import { isDeepStrictEqual } from 'node:util';
import { isBuiltin } from '@/core/agents/agent-choice';
import type { CommandAssertion } from '@/core/benchmarks/assertions/folder-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { type InputFile, placeFiles } from '@/core/benchmarks/input-files';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { hasShell } from '@/core/benchmarks/trial-folder';
import { visibleText } from '@/core/dialects/parts';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { asObject } from '@/core/json';
import type { ModelRequest } from '@/core/records/capture';
import { anyAgentName, type RunAgent } from '@/core/runs/agent-name';
import type { RunSkill } from '@/core/runs/run';
import { withoutSkillChecks } from '@/core/runs/run-variants';
import { bothSides, SIDES, type Side, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { maskSecrets } from '@/core/secrets/mask';
import type { Difference, PromptComparison, SkillChange } from './comparison';

/** What is known of how a run was set up. */
export interface Setup extends RunAgent {
  model: string | null;
  trials: readonly TrialResult[];
  /** It had no skill, and so was not asked to load one. */
  without_skills?: boolean;
  /** Null for a run that came as results only. */
  benchmark: Benchmark | null;
  /** The first request of one shared prompt; null where content is not kept. */
  request: ModelRequest | null;
}

const SETTINGS = [
  'temperature',
  'max_output_tokens',
  'reasoning_effort',
  'max_iterations',
  'max_result_chars',
  'tool_timeout_seconds',
  'trial_timeout_seconds',
  'max_disk_mb',
  'max_memory_mb',
  'allow_hosts',
  'trials',
] as const;

const SKILL_CHECK = /^skill_loaded|^tool\w*: .*\bread_skill\b/;

function someOf(names: string[]): string {
  return names.length > 5 ? `${names.slice(0, 5).join(', ')} and ${names.length - 5} more` : names.join(', ');
}

function fromTo(kind: Difference['kind'], name: string, values: Sides<string | null>): Difference {
  return { kind, summary: `${name}: ${values.baseline ?? 'none'} → ${values.candidate ?? 'none'}`, ...values };
}

function changedValue(kind: Difference['kind'], name: string, valueOn: (side: Side) => string | null): Difference[] {
  const values = bothSides(valueOn);
  return values.baseline === values.candidate ? [] : [fromTo(kind, name, values)];
}

function summaryOnly(kind: Difference['kind'], summary: string): Difference {
  return { kind, summary, baseline: null, candidate: null };
}

function inPrompts(kind: Difference['kind'], what: string, prompts: { id: string }[]): Difference[] {
  const ids = prompts.map(({ id }) => id);
  return ids.length > 0 ? [summaryOnly(kind, `${what} in ${plural(ids.length, 'prompt')}: ${someOf(ids)}`)] : [];
}

export function changedSkills(skills: Sides<RunSkill[]>): SkillChange[] {
  const names = new Set([...skills.candidate, ...skills.baseline].map(({ name }) => name));
  return [...names]
    .map((name) => ({ name, ...bothSides((side) => skills[side].find((skill) => skill.name === name) ?? null) }))
    .filter(({ baseline, candidate }) => {
      if (!baseline || !candidate) return true;
      const stored = baseline.version_id && candidate.version_id;
      return stored ? baseline.version_id !== candidate.version_id : baseline.version !== candidate.version;
    });
}

export function versionName(skill: RunSkill | null): string | null {
  if (!skill) return null;
  if (skill.version !== null) return `v${skill.version}`;
  return skill.version_id ? 'candidate' : 'unnumbered';
}

/** A provider can put a new snapshot behind the same name, which only the replies show. */
function modelDifference(setups: Sides<Setup>): Difference[] {
  const asked = changedValue('model', 'Model', (side) => setups[side].model);
  if (asked.length > 0 && SIDES.every((side) => setups[side].benchmark)) return asked;
  const answered = (side: Side): string =>
    someOf([...new Set(setups[side].trials.flatMap(({ model, errored }) => (errored ? [] : (model ?? []))))].sort());
  return SIDES.every(answered) ? changedValue('model', 'Model', answered) : [];
}

/** An imported run may not say which agent it had. A command's name is cut short, so its words are compared too. */
function agentDifference(setups: Sides<Setup>): Difference[] {
  const { baseline, candidate } = setups;
  if (baseline.agent === null || candidate.agent === null) return [];
  if (baseline.agent !== candidate.agent) return changedValue('agent', 'Agent', (side) => anyAgentName(setups[side]));
  const commands = SIDES.map((side) => asObject(setups[side].benchmark?.agent).command);
  if (commands.every(Boolean) && !isDeepStrictEqual(commands[0], commands[1]))
    return [summaryOnly('agent', 'The agent’s command differs')];
  const version = (side: Side): string | null => setups[side].agent_version;
  return SIDES.every(version) ? changedValue('agent', `Version of ${baseline.agent}`, version) : [];
}

function systemDifference(setups: Sides<Setup>): Difference[] {
  // The benchmark's own text leaves out the skill listing, whose changes belong to the skills.
  const pinned = SIDES.every((side) => setups[side].benchmark);
  const texts = bothSides((side) => {
    const { benchmark, request } = setups[side];
    if (pinned) return maskSecrets(benchmark?.system_prompt ?? '');
    return request && visibleText(request.messages.flatMap(({ role, parts }) => (role === 'system' ? parts : [])));
  });
  if (texts.baseline === null || texts.candidate === null || texts.baseline === texts.candidate) return [];
  return [{ kind: 'system_prompt', summary: 'The system prompt differs', ...texts }];
}

function namedDifferences(
  kind: Difference['kind'],
  what: string,
  entriesOn: (side: Side) => [name: string, value: unknown][],
): Difference[] {
  const { baseline, candidate } = bothSides((side) => new Map(entriesOn(side)));
  const names = [...new Set([...baseline.keys(), ...candidate.keys()])];
  const changes = {
    added: names.filter((name) => !baseline.has(name)),
    removed: names.filter((name) => !candidate.has(name)),
    changed: names.filter(
      (name) =>
        baseline.has(name) && candidate.has(name) && !isDeepStrictEqual(baseline.get(name), candidate.get(name)),
    ),
  };
  return Object.entries(changes).flatMap(([how, list]) =>
    list.length > 0 ? summaryOnly(kind, `${what} ${how}: ${someOf(list)}`) : [],
  );
}

/** From the requests, since an MCP server can change its tools while the benchmark stays the same. */
function toolDifferences(setups: Sides<Setup>): Difference[] {
  if (!SIDES.every((side) => setups[side].request)) return [];
  return namedDifferences(
    'tools',
    'Tools',
    (side) => setups[side].request?.tools.map(({ name, definition }) => [name, definition]) ?? [],
  );
}

function promptDifferences(setups: Sides<Setup>, shared: PromptComparison[]): Difference[] {
  // A baseline without skills leaves out the checks that a skill was loaded, which is no difference of its own.
  const withoutSkills = SIDES.some((side) => setups[side].without_skills);
  const planned = bothSides((side) => {
    const prompts = setups[side].benchmark?.prompts.map((prompt) =>
      withoutSkills ? withoutSkillChecks(prompt) : prompt,
    );
    return new Map(prompts?.map((prompt) => [prompt.id, prompt]));
  });
  const texts = bothSides((side) => new Map(setups[side].trials.map((trial) => [trial.prompt_id, trial.prompt_text])));
  const differs = (id: string, key: keyof BenchmarkPrompt, otherwise: boolean): boolean => {
    const { baseline, candidate } = bothSides((side) => planned[side].get(id));
    return baseline && candidate ? !isDeepStrictEqual(baseline[key], candidate[key]) : otherwise;
  };
  const reworded = (id: string): boolean =>
    SIDES.every((side) => texts[side].get(id)) && texts.baseline.get(id) !== texts.candidate.get(id);
  const hasOtherAssertions = ({ id, assertions }: PromptComparison): boolean => {
    const oneSided = assertions.filter(({ baseline, candidate }) => !baseline || !candidate);
    const unexplained = oneSided.filter(({ label }) => !(withoutSkills && SKILL_CHECK.test(label)));
    return differs(id, 'asserts', unexplained.length > 0);
  };
  const withOtherText = shared.filter(({ id }) => differs(id, 'turns', reworded(id)));
  const withOtherMocks = shared.filter(({ id }) => differs(id, 'mocks', false));
  return [
    ...inPrompts('assertions', 'Assertions differ', shared.filter(hasOtherAssertions)),
    ...inPrompts('prompts', 'The text differs', withOtherText),
    ...inPrompts('tools', 'Mocks differ', withOtherMocks),
  ];
}

type PromptReader<Value> = (benchmark: Benchmark, prompt: BenchmarkPrompt) => Value;

/** How the folders of the shared prompts were prepared and checked. Files go by their content, wherever they came from. */
function folderDifferences(benchmarks: Sides<Benchmark>, shared: PromptComparison[]): Difference[] {
  const byId = bothSides((side) => new Map(benchmarks[side].prompts.map((prompt) => [prompt.id, prompt])));
  const pairs = shared.flatMap(({ id }) => {
    const { baseline, candidate } = bothSides((side) => byId[side].get(id));
    return baseline && candidate ? { id, baseline, candidate } : [];
  });
  const files = (what: string, copiesOf: PromptReader<InputFile[]>): Difference[] => {
    // Most prompts copy the same files, which are placed once.
    const lists = new Map(
      pairs.map((pair) => {
        const copies = bothSides((side) => copiesOf(benchmarks[side], pair[side]));
        return [JSON.stringify(copies), copies];
      }),
    );
    return namedDifferences('files', what, (side) => {
      const placed = [...lists.values()].flatMap((copies) => placeFiles(copies[side], benchmarks[side].pinned_files));
      const byPath = [...groupBy(placed, ({ path }) => path)];
      return byPath.map(([path, versions]) => [path, versions.map(({ hash, executable }) => [hash, !executable])]);
    });
  };
  const where = (what: string, read: PromptReader<unknown>): Difference[] => {
    const differing = pairs.filter(
      ({ baseline, candidate }) => read(benchmarks.baseline, baseline) !== read(benchmarks.candidate, candidate),
    );
    return inPrompts('setting', what, differing);
  };
  const verifiers = (prompt: BenchmarkPrompt): CommandAssertion[] =>
    prompt.asserts.filter((assertion) => assertion.type === 'command');

  return [
    ...files('Input files', (benchmark, prompt) => [...(benchmark.files ?? []), ...(prompt.files ?? [])]),
    // Named and never shown: a command can hold credentials.
    ...where('The setup command differs', (benchmark, prompt) => JSON.stringify([benchmark.setup, prompt.setup])),
    ...(SIDES.every((side) => isBuiltin(benchmarks[side])) ? where('Only one run has a shell', hasShell) : []),
    ...files('Verifier files', (_, prompt) => verifiers(prompt).flatMap((assertion) => assertion.files ?? [])),
  ];
}

function benchmarkDifferences(benchmarks: Sides<Benchmark>): Difference[] {
  const judged = SIDES.every((side) =>
    benchmarks[side].prompts.some(({ asserts }) => asserts.some(({ type }) => type === 'rubric')),
  );
  const sameMocks = isDeepStrictEqual(benchmarks.baseline.mocks, benchmarks.candidate.mocks);
  const judge = (side: Side): string => benchmarks[side].judge_model ?? benchmarks[side].model;
  return [
    // Connectors and mocks are named and never shown: they can hold credentials.
    ...namedDifferences('tools', 'Connectors', (side) =>
      benchmarks[side].connectors.map((entry) => [entry.name, entry]),
    ),
    ...(sameMocks ? [] : [summaryOnly('tools', 'Mocks differ')]),
    ...(judged ? changedValue('model', 'Judge', judge) : []),
    ...SETTINGS.flatMap((key) => changedValue('setting', key, (side) => String(benchmarks[side][key] ?? '') || null)),
  ];
}

/** Everything but chance that could explain a change, as far as can be told. */
export function findDifferences(setups: Sides<Setup>, skills: SkillChange[], shared: PromptComparison[]): Difference[] {
  const { baseline, candidate } = bothSides((side) => setups[side].benchmark);
  const agents = agentDifference(setups);
  return [
    ...skills.map((skill) => {
      const versions = bothSides((side) => versionName(skill[side]));
      return fromTo('skill', `Skill ${skill.name}`, versions);
    }),
    ...agents,
    ...modelDifference(setups),
    ...systemDifference(setups),
    // Another agent, or another version of one, has other tools of its own.
    ...(agents.length > 0 ? [] : toolDifferences(setups)),
    ...promptDifferences(setups, shared),
    ...(baseline && candidate ? folderDifferences({ baseline, candidate }, shared) : []),
    ...(baseline && candidate ? benchmarkDifferences({ baseline, candidate }) : []),
  ];
}
