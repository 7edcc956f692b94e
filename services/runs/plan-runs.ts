import { randomUUID } from 'node:crypto';
import { dirname, parse } from 'node:path';
import { shownPath } from '@/adapters/files/shown-path';
import { loadSettings } from '@/adapters/files/workspace';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmark/benchmark';
import { commentWarnings } from '@/core/benchmark/comment-mistakes';
import { type BenchmarkOverrides, type Pairing, siblingsOf, withOverrides } from '@/core/benchmark/run-variants';
import { needsSandbox } from '@/core/benchmark/trial-folder';
import { secretLines } from '@/core/secrets/secret-lines';
import type { SkillVersion } from '@/core/skills/skill';
import { storableLabel } from '@/core/storage/label';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { readBenchmarkFor, teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { namesakeWarnings } from '@/services/skills/place-skill';
import { checkModelNames } from './check-models';
import { createRun, defaultRunName, type NewRun } from './create-run';
import { discardRuns } from './discard-runs';
import { checkEnvironment } from './execution/equipment';
import { pinInputFiles } from './input-files';
import { pinOtherVersions, recordSkills } from './pin-skills';
import { pythonWarnings } from './python-warnings';
import { type Against, resolveAgainst } from './resolve-against';
import type { RunRow } from './run-rows';
import { pinRevision, siteHere } from './run-site';

export interface RunRequest extends BenchmarkOverrides {
  /** An absolute path that the caller trusts: a benchmark can start programs and read variables. */
  file: string;
  team?: string;
  name?: string;
  /** A run's id or name, or a git ref. */
  against?: string;
  /** False leaves newly failing prompts unconfirmed, at no further cost. */
  confirm?: boolean;
  for_workers?: boolean;
  /** With `for_workers`: refuses a benchmark that needs a sandbox if this process could not run it. */
  check_sandbox?: boolean;
  /** The main run only, which the caller executes under a budget of its own, be it here or on a worker. */
  alone?: boolean;
}

export interface RunGroup {
  main: RunRow;
  /** In the order in which they run: the baseline at a git ref, the main run, its siblings. */
  runs: RunRow[];
  warnings?: string[];
}

export async function pairingsOf({ agents, models }: Benchmark): Promise<Pairing[]> {
  if (agents === undefined) return models.map((model) => ({ agent: BUILTIN, model }));
  return (await import('@/adapters/agents/open-agent')).pairAgents(agents, models);
}

/** The benchmark as it was at a git ref. Null if it then shared no prompt with today's. */
async function planBaseline(
  actor: Actor,
  shared: Omit<NewRun, 'benchmark' | 'skills'>,
  name: string,
  { ref, commit, source }: Extract<Against, { ref: string }>,
): Promise<RunRow | null> {
  if (!source) return null;
  const skills = await recordSkills(actor, source, shared.team, false);
  const variant = `at ${ref}`;
  const { text } = source;
  const benchmark = { ...(await pinInputFiles(shared.team, source)), ...(await pairingsOf(source.benchmark))[0] };
  return createRun(actor, {
    ...shared,
    benchmark,
    revision: await pinRevision(benchmark, shared.folder, { commit, ref }),
    text,
    skills,
    name: `${name} (${variant})`,
    variant,
    purpose: 'baseline',
  });
}

/** Reads a benchmark, stores its skills' versions, and creates every run that it asks for as `queued`. */
export async function planRuns(actor: Actor, request: RunRequest): Promise<RunGroup> {
  const { file, for_workers = false } = request;
  const team = await teamOfBenchmark(actor, file, request.team);
  const source = await readBenchmarkFor(actor, team, file);
  const asked = withOverrides(source.benchmark, request);
  checkModelNames([...asked.models, asked.judge_model ?? asked.model], file, source);
  const folder = dirname(file);
  const pairings = await pairingsOf(asked);
  // A worker has variables of its own.
  for (const paired of pairings.map((pairing) => ({ ...asked, ...pairing }))) {
    if (!for_workers || (request.check_sandbox && needsSandbox(paired, loadSettings().connectors)))
      await checkEnvironment(siteHere({ benchmark: paired, folder }));
  }
  const benchmark = { ...(await pinInputFiles(team, { ...source, benchmark: asked })), ...pairings[0] };
  const against =
    request.against === undefined
      ? null
      : await resolveAgainst(actor, request.against, { file, team, benchmark, overrides: request });

  const project = benchmark.project ?? null;
  const benchmark_id = await ensureBenchmark({ team, path: await benchmarkPath(file), project });
  const revision = await pinRevision(benchmark, folder);
  const shared = {
    team,
    folder,
    revision,
    benchmark_id,
    for_workers: for_workers && !request.alone,
    group_id: randomUUID(),
  };
  const name = request.name ?? defaultRunName(benchmark.name ?? benchmark.project ?? parse(file).name, shared.group_id);
  const runs: RunRow[] = [];
  try {
    const atRef = against && 'ref' in against ? await planBaseline(actor, shared, name, against) : null;
    if (atRef) runs.push(atRef);
    const baseline_id = against && 'run_id' in against ? against.run_id : (atRef?.id ?? null);

    const otherVersions: SkillVersion[][] = [];
    const warnings = await namesakeWarnings(actor, team, source.skills);
    warnings.push(...commentWarnings(source.text, shownPath(source.path)));
    const [line] = secretLines(source.text);
    if (line)
      warnings.push(`${shownPath(source.path)}:${line} holds what looks like a secret. Name a variable instead.`);
    const unused = asked.models.filter((model) => !pairings.some((pairing) => pairing.model === model));
    warnings.push(...unused.map((model) => `None of the agents can use ${model}, so it is left out.`));
    const skills = await recordSkills(actor, source, team, true);
    if (!shared.for_workers) warnings.push(...pythonWarnings(benchmark, skills));
    for (const [index, entry] of benchmark.skills.entries()) {
      otherVersions.push(await pinOtherVersions(actor, entry, skills[index]?.name ?? '', { team, folder }));
    }
    const confirm_flips = request.confirm ?? true;
    const main = await createRun(actor, {
      ...shared,
      benchmark,
      skills,
      text: source.text,
      name,
      baseline_id,
      confirm_flips,
      against: request.against && storableLabel(request.against),
    });
    runs.push(main);
    const siblings = request.alone
      ? []
      : siblingsOf(benchmark, skills, otherVersions, loadSettings().connectors, pairings);
    for (const { label, baseline, ...sibling } of siblings) {
      const { id } = runs.find(({ variant }) => variant === baseline) ?? main;
      const place = { name: `${name} (${label})`, variant: label, baseline_id: id };
      runs.push(await createRun(actor, { ...shared, ...sibling, ...place }));
    }
    return { main, runs, warnings };
  } catch (error) {
    await discardRuns(runs);
    throw error;
  }
}
