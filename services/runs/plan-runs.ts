import { randomUUID } from 'node:crypto';
import { dirname, parse } from 'node:path';
import { shownPath } from '@/adapters/files/shown-path';
import { loadSettings } from '@/adapters/files/workspace';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import { isSandboxOff } from '@/adapters/sandbox/open-sandbox';
import { hiddenPaths, unseenProgram, visibilityOf } from '@/adapters/sandbox/visible-paths';
import type { Actor } from '@/core/access/actor';
import { agentLabel, BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { commentWarnings } from '@/core/benchmarks/comment-mistakes';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import { storableLabel } from '@/core/label';
import {
  type BenchmarkOverrides,
  type Pairing,
  pairingLabel,
  siblingsOf,
  withOverrides,
} from '@/core/runs/run-variants';
import { secretLines } from '@/core/secrets/secret-lines';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { readBenchmarkFor, teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { namesakeWarnings } from '@/services/skills/place-skill';
import { checkModelNames } from './check-models';
import { createRun, defaultRunName, type NewRun } from './create-run';
import { discardRuns } from './discard-runs';
import { checkEnvironment } from './execution/environment';
import { storedBaselineFor } from './find-baseline';
import { pinInputFiles } from './input-files';
import { pinOtherVersions, recordSkills } from './pin-skills';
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
  /** With a git ref: the absolute path that the benchmark had there, if it has moved since. */
  moved_from?: string;
  /** With a git ref: makes every call live, where the baseline's replies would be replayed. */
  fresh?: boolean;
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

/**
 * The benchmark as it was at a git ref: its main run, and one for each further agent or model that it has today too.
 * None if it then shared no prompt with today's.
 */
async function* planBaselines(
  actor: Actor,
  shared: Omit<NewRun, 'benchmark' | 'skills'>,
  name: string,
  { ref, commit, source }: Extract<Against, { ref: string }>,
  today: Pairing[],
): AsyncGenerator<NewRun> {
  if (!source) return;
  const skills = await recordSkills(actor, source, shared.team, false);
  const pinned = await pinInputFiles(shared.team, source);
  const pairings = await pairingsOf(source.benchmark);
  const isWanted = ({ agent, model }: Pairing): boolean =>
    today.slice(1).some((pairing) => pairing.model === model && agentLabel(pairing.agent) === agentLabel(agent));
  for (const [index, pairing] of pairings.entries()) {
    if (index > 0 && !isWanted(pairing)) continue;
    const variant = index === 0 ? `at ${ref}` : `${pairingLabel(pairing, pairings)} at ${ref}`;
    const benchmark = { ...pinned, ...pairing };
    yield {
      ...shared,
      benchmark,
      revision: await pinRevision(benchmark, shared.folder, { commit, ref }),
      text: source.text,
      skills,
      name: `${name} (${variant})`,
      variant,
      purpose: 'baseline',
    };
  }
}

/** Under another Python than the user's, a script fails for want of a package, and it looks like the agent's fault. */
function pythonWarnings(benchmark: Benchmark, skills: SkillSnapshot[]): string[] {
  const hasScripts = skills.some(({ files }) => files.some(({ path }) => path.endsWith('.py')));
  if (!hasScripts || isSandboxOff() || !needsSandbox(benchmark, loadSettings().connectors)) return [];
  const warning = unseenProgram('python3', visibilityOf(hiddenPaths([]), []));
  return warning ? [warning] : [];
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
      : await resolveAgainst(actor, request.against, {
          file: request.moved_from ?? file,
          team,
          benchmark,
          overrides: request,
        });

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
  const baselines = new Map<string, string>();
  const setupOf = ({ benchmark: { agent = BUILTIN, model } }: NewRun): string => JSON.stringify([agent, model]);

  /** Against a git ref, a run of today's skills replays its agent's and model's baseline, and any other a stored run. */
  async function create(run: NewRun, isCandidate: boolean): Promise<RunRow> {
    const replays = against !== null && 'ref' in against && against.source !== null && !request.fresh;
    const replay_of = !replays ? null : isCandidate ? baselines.get(setupOf(run)) : await storedBaselineFor(run);
    const row = await createRun(actor, { ...run, replay_of });
    if (run.purpose === 'baseline') baselines.set(setupOf(run), row.id);
    runs.push(row);
    return row;
  }

  try {
    if (against && 'ref' in against) {
      const there = { ...shared, folder: dirname(request.moved_from ?? file) };
      for await (const run of planBaselines(actor, there, name, against, pairings)) await create(run, false);
    }
    const baseline_id = against && 'run_id' in against ? against.run_id : (runs[0]?.id ?? null);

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
    const main = await create(
      {
        ...shared,
        benchmark,
        skills,
        text: source.text,
        name,
        baseline_id,
        confirm_flips,
        against: request.against && storableLabel(request.against),
      },
      true,
    );
    const siblings = request.alone
      ? []
      : siblingsOf(benchmark, skills, otherVersions, loadSettings().connectors, pairings);
    for (const { label, baseline, ...sibling } of siblings) {
      const { id } = runs.find(({ variant }) => variant === baseline) ?? main;
      const place = { name: `${name} (${label})`, variant: label, baseline_id: id };
      const isFurtherSetup =
        sibling.skills === skills && setupOf({ ...shared, ...sibling }) !== setupOf({ ...shared, benchmark, skills });
      await create({ ...shared, ...sibling, ...place }, isFurtherSetup);
    }
    return { main, runs, warnings };
  } catch (error) {
    await discardRuns(runs);
    throw error;
  }
}
