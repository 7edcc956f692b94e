import { workspaceRoot } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import { openModel } from '@/adapters/models/model-client';
import { openTools } from '@/adapters/tools/open-tools';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { RunSpec } from '@/core/benchmark/run';
import type { ModelClient } from '@/core/models/model-call';
import { planTools, secretsOf } from '@/core/tools/plan-tools';
import { createRedactor, type Redact } from '@/core/tools/redact-values';
import type { Toolbox } from '@/core/tools/toolbox';
import { getSkillVersion } from '@/services/skills/get-version';

export interface Models {
  agent: ModelClient;
  /** Null where no prompt has a rubric, so that no key is asked for in vain. */
  judge: ModelClient | null;
}

export function openJudge(benchmark: Benchmark): ModelClient {
  return openModel(benchmark.judge_model ?? benchmark.model, benchmark);
}

/** Calls nothing, and throws if a provider is unknown or a key is missing. */
export function openModels(benchmark: Benchmark): Models {
  const judged = benchmark.prompts.some(({ asserts }) => asserts.some(({ type }) => type === 'rubric'));
  return { agent: openModel(benchmark.model, benchmark), judge: judged ? openJudge(benchmark) : null };
}

/** The tools of a run, with the skill versions that it pinned and this process's variables. */
export async function openToolbox(actor: Actor, { benchmark, folder, skill_version_ids }: RunSpec): Promise<Toolbox> {
  const skills = await Promise.all(skill_version_ids.map((id) => getSkillVersion(actor, id)));
  const { connectors } = loadSettings();
  return openTools({ benchmark, skills, connectors, env: process.env, folder, workspace: workspaceRoot() });
}

/** Hides this process's values of a benchmark's variables, or only those of at least `shortest` characters. */
export function redactorFor(benchmark: Benchmark, shortest: number = 0): Redact {
  const secrets = secretsOf(benchmark, loadSettings().connectors, process.env);
  return createRedactor(secrets.filter(({ value }) => value.length >= shortest));
}

/** Throws, before anything is spent or started, if this process lacks a key or a variable that the benchmark needs. */
export function checkEnvironment(benchmark: Benchmark): void {
  for (const model of benchmark.models) openModels({ ...benchmark, model });
  planTools(benchmark, loadSettings().connectors, process.env);
}
