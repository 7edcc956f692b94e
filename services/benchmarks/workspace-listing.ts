import { resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { agentLabel } from '@/core/agents/agent-choice';
import { messageOf } from '@/core/errors';
import { withOverrides } from '@/core/runs/run-variants';
import { maskSecrets } from '@/core/secrets/mask';
import { findOwnedBenchmarks } from '@/services/access/file-owners';

/** A benchmark file as it is on disk now. If it cannot be read, `problem` says why and the rest is null. */
interface BenchmarkFileFacts {
  name: string | null;
  description: string | null;
  project: string | null;
  model: string | null;
  models: string[] | null;
  /** Empty if it names none, and so runs on the built-in agent. */
  agents: string[] | null;
  prompts: number | null;
  trials: number | null;
  schedule: string | null;
  problem: string | null;
}

/** `owner` is the team that `skillgauge.yaml` gives it to. */
export type OwnedFacts = BenchmarkFileFacts & { owner: string | null };

const UNREAD = {
  name: null,
  description: null,
  project: null,
  model: null,
  models: null,
  agents: null,
  prompts: null,
  trials: null,
  schedule: null,
};

const known = new Map<string, { stamp: string; facts: BenchmarkFileFacts }>();

async function readFacts(file: string): Promise<BenchmarkFileFacts> {
  try {
    const { benchmark } = await readBenchmarkFile(file);
    const agents = (withOverrides(benchmark, {}).agents ?? []).map((agent) => maskSecrets(agentLabel(agent)));
    const {
      name = null,
      description = null,
      project = null,
      schedule = null,
      model,
      models,
      trials,
      prompts,
    } = benchmark;
    return {
      name,
      description: description && maskSecrets(description),
      project,
      model,
      models,
      agents,
      prompts: prompts.length,
      trials,
      schedule,
      problem: null,
    };
  } catch (error) {
    return { ...UNREAD, problem: maskSecrets(messageOf(error)) };
  }
}

/** The workspace's benchmarks by path. A sound file is read again only once it changes. */
export async function workspaceBenchmarks(): Promise<Map<string, OwnedFacts>> {
  const found = new Map<string, OwnedFacts>();
  for (const { path, stamp, owner } of await findOwnedBenchmarks()) {
    const file = resolve(workspaceRoot(), path);
    const cached = known.get(file);
    // A problem may lie in a skill that the file names, and be fixed there.
    const facts = cached?.stamp === stamp && cached.facts.problem === null ? cached.facts : await readFacts(file);
    known.set(file, { stamp, facts });
    found.set(path, { ...facts, owner });
  }
  return found;
}
