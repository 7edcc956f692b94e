import { agentName, anyAgentName, type RunAgent } from './agent-name';
import type { RunListing, RunSkill } from './run';

/** A run as charts show it. Tokens and cost are for one trial of each prompt, so that all runs compare. */
export interface HistoryPoint
  extends Pick<
    RunListing,
    'id' | 'name' | 'created_at' | 'model' | 'agent' | 'agent_version' | 'variant' | 'verdict' | 'score_interval'
  > {
  complete: boolean;
  /** How many were scored. */
  prompts: number;
  score: number;
  tokens: number | null;
  cost_usd: number | null;
  /** Its skill versions. */
  versions: string;
  /** What is new since the point before: skill versions, the agent or the model. */
  mark: string | null;
}

type Setup = Pick<RunListing, 'model' | 'skills'> & Partial<RunAgent>;

/** Equal for runs of the same agent, model and skill versions. */
export function setupKey({ model, skills, ...agent }: Setup): string {
  return JSON.stringify([
    agentName(agent),
    model,
    skills.map(({ name, version, version_id }) => [name, version, version_id]).sort(),
  ]);
}

/** A lone skill goes by its number. */
function versionsOf(skills: RunSkill[], named: boolean): string {
  return skills
    .map(({ name, version }) => (version === null ? name : `${named ? `${name} ` : ''}v${version}`))
    .join(', ');
}

function markOf({ model, skills, ...agent }: Setup, before: Setup | undefined): string | null {
  const named = skills.length > 1;
  if (!before) return (!named && versionsOf(skills, false)) || null;
  const changed = skills.filter(
    ({ name, version }) => !before.skills.some((old) => old.name === name && old.version === version),
  );
  const newAgent = agentName(agent) !== agentName(before) && anyAgentName(agent);
  return [versionsOf(changed, named), newAgent, model !== before.model && model].filter(Boolean).join(', ') || null;
}

export function perTrialOfEach(run: RunListing, total: number | null): number | null {
  const prompts = run.prompts_passed + run.prompts_failed;
  return total === null || prompts === 0 ? null : (total * prompts) / (run.trials - run.trials_errored);
}

/** The runs that have ended with a score, in the order given. */
export function historyPoints(runs: RunListing[]): HistoryPoint[] {
  const scored = runs.filter((run): run is RunListing & { score: number } => run.passed !== null && run.score !== null);
  return scored.map((run, index) => {
    const { id, name, created_at, model, agent, agent_version, variant, verdict, score, score_interval, skills } = run;
    return {
      ...{ id, name, created_at, model, agent, agent_version, variant, verdict, score, score_interval },
      complete: run.status === 'complete',
      prompts: run.prompts_passed + run.prompts_failed,
      tokens: perTrialOfEach(run, run.total_tokens),
      cost_usd: run.unpriced > 0 ? null : perTrialOfEach(run, run.cost_usd),
      versions: versionsOf(skills, skills.length > 1),
      mark: markOf(run, scored[index - 1]),
    };
  });
}
