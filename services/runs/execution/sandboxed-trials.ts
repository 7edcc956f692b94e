import { resolve } from 'node:path';
import { eq, sql } from 'drizzle-orm';
import { type AgentProgram, openAgentProgram } from '@/adapters/agents/open-agent';
import { providerKeyIn } from '@/adapters/models/provider-keys';
import { isSandboxOff, requireSandbox } from '@/adapters/sandbox/open-sandbox';
import { type FolderSources, type OpenFolder, trialFolders } from '@/adapters/sandbox/trial-folder';
import { hiddenPaths } from '@/adapters/sandbox/visible-paths';
import type { Agent } from '@/core/agents/agent';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { ToolPlan } from '@/core/benchmarks/plan-tools';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { loadInputFiles } from '@/services/runs/input-files';
import type { RunRow } from '@/services/runs/run-rows';
import type { RunSite } from '@/services/runs/run-site';

/** What this machine has for a benchmark whose trials have folders. */
export interface SandboxSupport {
  hidden: string[];
  /** With `--no-sandbox`, trials see the whole machine. */
  is_off: boolean;
  /** Null for the built-in agent. */
  program: AgentProgram | null;
}

/** Whatever a trial's commands are given, its agent can read. */
function refuseProviderKeys({ variables, servers }: ToolPlan): void {
  const given = [
    ...variables.flatMap((values) => [...values.values()]),
    ...servers.flatMap(({ per_trial, endpoint }) => (per_trial ? JSON.stringify(endpoint) : [])),
  ];
  const leaked = providerKeyIn(given.join('\n'));
  if (leaked === undefined) return;
  const remedy = 'Give the skill or connector a key of its own, under another name.';
  throw new SkillgaugeError(
    'invalid',
    `A trial may not hold a provider's key, and would get that of ${leaked}. ${remedy}`,
  );
}

/** Throws, with nothing spent, if there is no sandbox or the agent's program is missing. */
export async function findSandboxSupport(
  { benchmark, folder, workspace }: RunSite,
  plan: ToolPlan,
): Promise<SandboxSupport> {
  refuseProviderKeys(plan);
  await requireSandbox();
  const named = [...copiesOf(benchmark).map(({ from }) => from), ...benchmark.skills.map(({ path }) => path)];
  const hidden = hiddenPaths([folder, workspace, ...new Set(named.map((path) => resolve(folder, path)))]);
  const isBuiltin = (benchmark.agent ?? BUILTIN) === BUILTIN;
  return {
    hidden,
    is_off: isSandboxOff(),
    program: isBuiltin ? null : await openAgentProgram(benchmark, folder, hidden),
  };
}

/** The trials of one run must come from one version of a client, whichever processes work on it. */
async function pinVersion({ id, agent }: RunRow, version: string): Promise<void> {
  const [{ pinned = version } = {}] = await db()
    .update(runs)
    .set({ agent_version: sql`coalesce(${runs.agent_version}, ${version})` })
    .where(eq(runs.id, id))
    .returning({ pinned: runs.agent_version });
  if (pinned === version) return;
  const remedy = 'Install that version, or start a new run.';
  throw new SkillgaugeError(
    'conflict',
    `The run began on ${agent} ${pinned}, and this machine has ${version}. ${remedy}`,
  );
}

/** A run's agent, and the way to a folder for each of its trials. */
export async function openSandboxedTrials(
  run: RunRow,
  { hidden, program }: SandboxSupport,
  builtin: Agent,
  sources: Omit<FolderSources, 'agent' | 'contents' | 'hidden'>,
): Promise<{ agent: Agent; openFolder: OpenFolder }> {
  const { benchmark, skills, redact, refuse } = sources;
  if (isSandboxOff() && (refuse || run.skills.some(({ version }) => version === null))) {
    throw new SkillgaugeError('forbidden', 'A candidate that nobody has read is never run with --no-sandbox.');
  }
  if (program?.version) await pinVersion(run, program.version);
  const agent =
    program?.agent(
      skills.map(({ name }) => name),
      redact,
    ) ?? builtin;
  const contents = await loadInputFiles(run.team, benchmark);
  return { agent, openFolder: trialFolders({ ...sources, agent, contents, hidden }) };
}
