import { loadSettings } from '@/adapters/files/workspace';
import { openTools } from '@/adapters/tools/open-tools';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isMomentBenchmark } from '@/core/benchmarks/from-captures/moment-benchmark';
import { planTools, secretsOf, type ToolPlan } from '@/core/benchmarks/plan-tools';
import { hasFolder, needsSandbox } from '@/core/benchmarks/trial-folder';
import type { Registry } from '@/core/connectors/connector';
import type { ModelClient } from '@/core/models/model-call';
import { builtinAgent } from '@/core/runs/agent-loop';
import { nextStepAgent } from '@/core/runs/next-step-agent';
import type { RunSpec } from '@/core/runs/run';
import { withoutAnswers } from '@/core/runs/test-files';
import { createRedactor, type Redact } from '@/core/secrets/redact-values';
import { openModel } from '@/services/runs/open-model';
import type { RunRow } from '@/services/runs/run-rows';
import type { RunSite } from '@/services/runs/run-site';
import { getSkillVersion } from '@/services/skills/get-version';
import type { TrialContext } from './run-trial';
import type { SandboxSupport } from './sandboxed-trials';

/** The model clients, tool plan and sandbox that a benchmark needs, once they are known to be available. */
export interface Requirements {
  model: ModelClient;
  /** Null where no prompt has a rubric, so that no key is asked for in vain. */
  judge: ModelClient | null;
  plan: ToolPlan;
  /** Null where no trial has a folder. */
  sandbox: SandboxSupport | null;
}

export function openJudge(benchmark: Benchmark): ModelClient {
  return openModel(benchmark.judge_model ?? benchmark.model, benchmark);
}

/** Throws, before anything is spent or started, if this process lacks a key, a variable, a sandbox or a client. */
export async function checkEnvironment(site: RunSite): Promise<Requirements> {
  const { benchmark, connectors, env } = site;
  const plan = planTools(benchmark, connectors, env);
  const sandbox = needsSandbox(benchmark, connectors)
    ? await (await import('./sandboxed-trials')).findSandboxSupport(site, plan)
    : null;
  const model = openModel(benchmark.model, { ...benchmark, token_variable: sandbox?.program?.token_variable });
  const judged = benchmark.prompts.some(({ asserts }) => asserts.some(({ type }) => type === 'rubric'));
  return { model, judge: judged ? openJudge(benchmark) : null, plan, sandbox };
}

/** The agent, tools and folders of a run, with the skill versions that it pinned and this process's variables. */
export async function openRun(
  actor: Actor,
  run: RunRow,
  { benchmark, folder, workspace, connectors, env, skill_version_ids }: RunSpec & RunSite,
  { plan, sandbox, refuse }: Requirements & Pick<TrialContext, 'refuse'>,
): Promise<Pick<TrialContext, 'agent' | 'toolbox' | 'folderFor'>> {
  const versions = await Promise.all(skill_version_ids.map((id) => getSkillVersion(actor, id)));
  const skills = withoutAnswers(versions, { benchmark, folder });
  const place = { skills, folder, workspace };
  const toolbox = await openTools({ ...place, benchmark, connectors, env, for_program: Boolean(sandbox?.program) });
  const [tested] = isMomentBenchmark(benchmark) ? skills : [];
  const builtin = tested ? nextStepAgent(benchmark, toolbox, tested) : builtinAgent(benchmark, toolbox);
  if (sandbox === null) return { agent: builtin, toolbox, folderFor: () => null };
  try {
    const { openSandboxedTrials } = await import('./sandboxed-trials');
    const sources = { ...place, benchmark, plan, redact: toolbox.redact, refuse };
    const { agent, openFolder } = await openSandboxedTrials(run, sandbox, builtin, sources);
    return { agent, toolbox, folderFor: (prompt) => (hasFolder(benchmark, prompt, connectors) ? openFolder : null) };
  } catch (error) {
    await toolbox.close();
    throw error;
  }
}

/** Hides this process's values of a benchmark's variables, or only those of at least `shortest` characters. */
export function redactorFor(
  benchmark: Benchmark,
  shortest: number = 0,
  connectors: Registry = loadSettings().connectors,
): Redact {
  const secrets = secretsOf(benchmark, connectors, process.env);
  return createRedactor(secrets.filter(({ value }) => value.length >= shortest));
}
