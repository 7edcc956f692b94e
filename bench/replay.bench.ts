// Counts the model calls of `check` for a pull request that edits one reference file, which a fifth of one skill's prompts read.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitRepository, skillText } from '@/testing/git-repository';
import { type Asked, startMockProvider } from '@/testing/mock-provider';
import { runCli } from '@/testing/run-cli';
import { calling, type Said } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import type { Row } from './frame/results';

const SKILLS = ['refunds', 'shipping', 'invoices'];
const EDITED = 'refunds';
const PROMPTS = 20;
const REFERENCE = 'references/limits.md';

/** It loads the skill, reads the reference file for every fifth prompt, looks an order up, and answers. */
function agent({ prompt, results }: Asked): Said {
  const [, name = '', number] = /^About (\w+): case (\d+)/.exec(prompt) ?? [];
  const steps = [
    calling('read_skill', { name }),
    ...(Number(number) % 5 === 0 ? [calling('read_skill', { name, file: REFERENCE })] : []),
    calling('find_order', { number }),
  ];
  return steps[results.length] ?? 'It is settled.';
}

function filesOf(name: string): [string, string][] {
  const prompts = Array.from({ length: PROMPTS }, (_, index) => ({
    text: `About ${name}: case ${index + 1}`,
    asserts: [{ type: 'response_contains', value: 'settled' }],
  }));
  const mocks = [{ tool: 'find_order', result: { status: 'open' } }];
  return [
    [`${name}/SKILL.md`, skillText(name, `For large amounts, read ${REFERENCE}.`)],
    [`${name}/${REFERENCE}`, 'The limit is $100.\n'],
    [`${name}.yaml`, JSON.stringify({ model: 'stand-in/gpt-5.4-mini', skills: [{ path: name }], mocks, prompts })],
  ];
}

export async function* run(): AsyncIterable<Row> {
  const provider = await startMockProvider(agent);
  const settings = JSON.stringify({ providers: { 'stand-in': { base_url: provider.url } } });
  const { folder } = gitRepository({ 'skillgauge.yaml': settings, ...Object.fromEntries(SKILLS.flatMap(filesOf)) });

  async function callsFor(limit: number, home: string, ...options: string[]): Promise<Asked[]> {
    writeFileSync(join(folder, EDITED, REFERENCE), `The limit is $${limit}.\n`);
    const ran = await runCli(['check', '--against', 'main', ...options], {
      cwd: folder,
      home,
      built: true,
    });
    if (ran.code !== 0) throw new Error(ran.stderr + ran.stdout);
    return provider.asked.splice(0);
  }

  try {
    const afresh = await callsFor(200, tempFolder(), '--fresh');
    const home = tempFolder();
    const cases = [
      { when: 'no stored baseline', calls: await callsFor(200, home), most: 0.6 },
      { when: 'a stored baseline', calls: await callsFor(300, home), most: 0.1 },
    ];
    for (const { when, calls, most } of cases) {
      const others = calls.filter(({ prompt }) => !prompt.includes(EDITED)).length;
      yield {
        work: `Model calls for an edit to a reference file, with ${when}`,
        ours: `${calls.length}, ${others} for other skills`,
        peer: `Afresh on both sides: ${afresh.length}`,
        ratio: `${(calls.length / afresh.length).toFixed(2)}×`,
        target: `At most ${most}×, and none for other skills`,
        met: calls.length <= most * afresh.length && others === 0,
      };
    }
  } finally {
    await provider.close();
  }
}
