import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach } from 'vitest';
import type { Actor } from '@/core/access/actor';
import type { Run } from '@/core/runs/run';
import { teamsOnServer } from '@/services/access/unowned-benchmarks';
import type { RunOptions } from '@/services/running/execute-and-compare';
import { runBenchmark } from '@/services/running/run-benchmark';
import type { RunRequest } from '@/services/runs/plan-runs';
import { commitFolder, skillText } from './git-repository';
import { type Asked, type MockProvider, startMockProvider } from './mock-provider';
import type { Said } from './scripted-reply';
import { teamActor } from './stored-captures';
import { tempFolder } from './temp-folder';

export interface BenchmarkWorkspace {
  folder: string;
  file: string;
  provider: MockProvider;
  /** A member of a team of this test's own. */
  actor: Actor;
  write(benchmark: object): void;
  writeSkill(body: string): void;
  /** Makes the workspace a git repository, with its files as they are on `main`. */
  commit(): void;
  /** Runs the file in this process. */
  run(request?: Partial<RunRequest>, options?: RunOptions): Promise<Run>;
}

export const SKILLS = [{ path: 'guide/SKILL.md' }];

/** Prompts `q1`, `q2` and so on, each of which wants the word "fine". */
export function questions(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `q${index + 1}`,
    text: `Question ${index + 1}`,
    asserts: [{ type: 'response_contains', value: 'fine' }],
  }));
}

/** Reads the skill, and answers wrongly where the skill says `Botch <the prompt>.` */
export function followsSkill({ prompt, results: [skill], system }: Asked): Said {
  if (!system.includes('guide')) return 'I have no idea.';
  if (skill === undefined) return { calls: [['read_skill', { name: 'guide' }]] };
  return skill.includes(`Botch ${prompt}.`) ? 'Botched.' : 'Fine.';
}

/** Earlier tests have left their teams, and a benchmark that no team owns and that reaches out takes a member of them all. */
export async function inEveryTeam(actor: Actor): Promise<Actor> {
  const everyTeam = Object.fromEntries((await teamsOnServer()).map((team) => [team, 'member' as const]));
  return { ...actor, roles: { ...everyTeam, ...actor.roles } };
}

/** Gives each test a workspace with a skill `guide` and a provider `mock`, whose model `small` costs $0.01 a call. */
export function useBenchmarkWorkspace(): BenchmarkWorkspace {
  const workspace = {
    write: (benchmark) =>
      writeFileSync(workspace.file, JSON.stringify({ project: 'shop', model: 'mock/small', ...benchmark }, null, 1)),
    writeSkill: (body) =>
      writeFileSync(join(workspace.folder, 'guide/SKILL.md'), skillText('guide', body, 'How to answer.')),
    commit: () => commitFolder(workspace.folder),
    run: async (request, options) =>
      runBenchmark(await inEveryTeam(workspace.actor), { file: workspace.file, ...request }, options),
  } as BenchmarkWorkspace;

  beforeEach(async () => {
    const provider = await startMockProvider();
    const settings = { providers: { mock: { base_url: provider.url } }, prices: { small: { input: 10, output: 10 } } };
    const folder = tempFolder({ 'skillgauge.yaml': JSON.stringify(settings), 'guide/SKILL.md': '' });
    Object.assign(workspace, { provider, folder, file: join(folder, 'benchmark.yaml'), actor: teamActor() });
    workspace.writeSkill('Be brief.');
    process.env.SKILLGAUGE_WORKSPACE = folder;
  });
  afterEach(() => workspace.provider.close());
  return workspace;
}
