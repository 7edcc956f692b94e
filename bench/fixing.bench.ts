// Times each command on the way from a skill without tests to an approved fix, against a model that answers at once.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount, plural } from '@/core/format/number';
import { type Asked, startMockProvider } from '@/testing/mock-provider';
import { type CliResult, runCli } from '@/testing/run-cli';
import { calling, type Said } from '@/testing/scripted-reply';
import { topicBenchmark, topicPrompt, topicSkill } from '@/testing/skill-repository';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import type { Row } from './frame/results';

const SKILL = 'refunds';
const FAULT = 'Always botch it.';
const SIZES = [
  { prompts: 10, files: 0 },
  { prompts: 500, files: 300 },
];

function model({ body, prompt, system, results: [skill] }: Asked): Said {
  const offers = (tool: string): boolean => JSON.stringify(body.tools ?? []).includes(`"${tool}"`);
  if (offers('propose_edits')) {
    return calling('propose_edits', { rationale: 'It says to fail.', edits: [{ find: FAULT, replace: 'Be brief.' }] });
  }
  if (offers('write_tests')) {
    const tasks = ['a', 'b', 'c'].map((id) => topicPrompt(SKILL, id));
    return calling('write_tests', { tasks, requests: [{ text: `Help with ${SKILL}`, should_load: true }] });
  }
  if (!system.includes(SKILL) || !prompt.includes(SKILL)) return 'I cannot tell.';
  if (skill === undefined) return calling('read_skill', { name: SKILL });
  return skill.includes(FAULT) ? 'Botched.' : 'Fine.';
}

export async function* run(): AsyncIterable<Row> {
  const provider = await startMockProvider(model);
  // As for most users, the database is running already.
  const server = await startServe();
  try {
    for (const { prompts, files } of SIZES) {
      const cwd = tempFolder({
        'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } } }),
        [`${SKILL}/SKILL.md`]: topicSkill(SKILL, FAULT),
        ...Object.fromEntries(
          Array.from({ length: files }, (_, at) => [`${SKILL}/references/${at}.md`, `Rule ${at} holds.\n`.repeat(500)]),
        ),
      });
      const team = ['--team', `size-${prompts}`];
      const rows: Row[] = [];
      const timed = async (work: string, code: number, ...args: string[]): Promise<CliResult> => {
        const start = performance.now();
        const result = await runCli([...args, '--json'], { cwd, home: server.home, built: true });
        const taken = (performance.now() - start) / 1000;
        if (result.code !== code) throw new Error(result.stderr + result.stdout);
        const ours = `${taken.toFixed(2)} s, ${plural(provider.asked.splice(0).length, 'model call')}`;
        rows.push({ work: `${work}, ${formatCount(prompts)} prompts and ${plural(files + 1, 'file')}`, ours });
        return result;
      };

      await timed('draft', 0, 'draft', `./${SKILL}`, '--model', 'mock/small', ...team);
      const own = Array.from({ length: prompts }, (_, at) => topicPrompt(SKILL, `case-${at}`));
      writeFileSync(join(cwd, SKILL, 'benchmark.yaml'), topicBenchmark(SKILL, { prompts: own }));
      const { id } = (await timed('run', 1, 'run', `${SKILL}/benchmark.yaml`, ...team)).json();
      const proposal = (await timed('propose', 0, 'propose', id)).json();
      await timed('approve', 0, 'approve', proposal.id);
      yield* rows;
    }
  } finally {
    await server.stop();
    await provider.close();
  }
}
