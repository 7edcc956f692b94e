import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/records/record';
import { storeCaptures } from '@/services/captures/store-captures';
import { createLoop } from '@/services/loops/create-loop';
import { executeLoop } from '@/services/loops/execute-loop';
import { propose } from '@/services/proposals/propose';
import { runBenchmark } from '@/services/running/run-benchmark';
import { addSkills } from '@/services/skills/add-skills';
import { agentTraffic } from '@/testing/agent-traffic';
import { type Asked, startMockProvider } from '@/testing/mock-provider';
import type { Said } from '@/testing/scripted-reply';
import { TEAMS, TOPICS } from './traffic';

const PROMPTS = 20;
const TRIALS = 2;
const RUNS_EACH = 10;
const MISTAKE = 'Skip the last step.';
const BENCHMARKED = [
  'platform-orders',
  'platform-stock',
  'support-refunds',
  'growth-reports',
  'data-stock',
  'legal-orders',
];

const actorOf = (skill: string): Actor => ({ ...LOCAL_ACTOR, team: skill.split('-')[0] ?? '' });

/** A model that gets a third of the prompts wrong while its skill has the mistake, and proposes to take it out. */
function answer({ prompt, results: [skill], body }: Asked): Said {
  if (body.tools?.[0]?.function.name === 'propose_edits') {
    return {
      calls: [
        ['propose_edits', { rationale: 'The last step matters.', edits: [{ find: MISTAKE, replace: 'Finish.' }] }],
      ],
    };
  }
  const [, name, number] = /^(\S+) (\d+)/.exec(prompt) ?? [];
  if (skill === undefined) return { calls: [['read_skill', { name }]] };
  return skill.includes(MISTAKE) && Number(number) % 3 === 0 ? 'Botched.' : 'Fine.';
}

function writeSkill(workspace: string, name: string, version: number): string {
  const folder = join(workspace, 'skills', name);
  const body = `# ${name}\n\nFollow the ${version} steps of the handbook.\n${version % 3 === 1 ? MISTAKE : ''}\n`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'SKILL.md'),
    `---\nname: ${name}\ndescription: Use for questions on ${name}.\n---\n${body}`,
  );
  return folder;
}

function importedRun(team: string, number: number): CaptureRecord[] {
  return agentTraffic({ days: 1, perDay: PROMPTS, turns: 1 }).map((record, index) => ({
    ...record,
    team,
    project: `${team}-nightly`,
    session: `nightly-${number}-${index}`,
    run: `${team}-nightly-${number}`,
    prompt: `q${index >> 1}`,
    trial: index % TRIALS,
    assertions: [{ type: 'response_contains', passed: (index + number) % 17 > 0 }],
  }));
}

/** About a hundred runs of 40 trials, made by the product on a mock model: histories, proposals, a loop and imports. */
export async function playHistory(workspace: string): Promise<void> {
  const provider = await startMockProvider(answer);
  const settings = { providers: { mock: { base_url: provider.url } }, prices: { small: { input: 1, output: 4 } } };
  writeFileSync(join(workspace, 'skillgauge.yaml'), JSON.stringify(settings));
  for (const name of Object.keys(TEAMS).flatMap((team) => TOPICS.map((topic) => `${team}-${topic}`))) {
    await addSkills(actorOf(name), [writeSkill(workspace, name, 1)]);
  }
  for (const name of BENCHMARKED) {
    const [actor, file] = [actorOf(name), join(workspace, 'skills', name, 'benchmark.yaml')];
    const prompts = Array.from({ length: PROMPTS }, (_, index) => ({
      text: `${name} ${index}: what does the handbook say?`,
      asserts: [{ type: 'response_contains', value: 'fine' }],
    }));
    writeFileSync(
      file,
      JSON.stringify({ project: name, model: 'mock/small', trials: TRIALS, skills: [{ path: 'SKILL.md' }], prompts }),
    );
    for (let version = 1; version <= RUNS_EACH; version++) {
      writeSkill(workspace, name, version);
      const { id } = await runBenchmark(actor, { file, name: `${name}-v${version}`, confirm: false });
      if (version === RUNS_EACH) await propose(actor, { run: id, skill: name });
    }
    if (name !== BENCHMARKED.at(-1)) continue;
    await executeLoop(actor, (await createLoop(actor, file, { target: 95 }, false)).id, new AbortController().signal);
  }
  await provider.close();
  for (const team of ['platform', 'legal']) {
    for (let number = 1; number <= RUNS_EACH; number++) await storeCaptures(LOCAL_ACTOR, importedRun(team, number));
  }
}
