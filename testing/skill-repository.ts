import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { gitRepository, skillText, type TestRepository } from './git-repository';
import type { Asked } from './mock-provider';
import type { Said } from './scripted-reply';

const TOPICS =
  `invoices parcels refunds weather recipes payroll flights hotels passwords meetings taxes insurance groceries
  podcasts vaccines mortgages furniture bicycles museums gardens lawsuits telescopes pianos volcanoes puppies`.split(
    /\s+/,
  );

/** The names of a repository's skills. Each is about the thing that it is named after. */
export function topics(count: number): string[] {
  return Array.from({ length: count }, (_, at) => TOPICS[at % TOPICS.length] + (at < TOPICS.length ? '' : `-${at}`));
}

export function topicSkill(name: string, body: string = 'Be brief.'): string {
  return skillText(name, body, `Answers questions about ${name}.`);
}

export function topicPrompt(name: string, id: string): object {
  return { id, text: `Tell me about ${name}, ${id}`, asserts: [{ type: 'response_contains', value: 'fine' }] };
}

export function topicBenchmark(name: string, more: object = {}): string {
  const prompts = ['q1', 'q2'].map((id) => topicPrompt(name, id));
  return stringify({ model: 'mock/small', max_retries: 0, skills: [{ path: 'SKILL.md' }], prompts, ...more });
}

/** Loads the first listed skill that the prompt names, and answers wrongly where that skill says `Botch <the id>.` */
export function answersByTopic({ prompt, system, results: [skill] }: Asked): Said {
  const name = TOPICS.find((topic) => prompt.includes(topic) && system.includes(topic));
  if (skill === undefined) return name ? { calls: [['read_skill', { name }]] } : 'Fine.';
  return skill.includes(`Botch ${prompt.split(', ').at(-1)}.`) ? 'Botched.' : 'Fine.';
}

export interface SkillRepository extends TestRepository {
  /** Changes the work tree alone. */
  write(files: Record<string, string | Uint8Array>): void;
}

/** Skills under `skills/`, each with a benchmark of two prompts, on `main`. A call of their model costs $0.01. */
export function skillRepository(
  count: number,
  url: string,
  more: Parameters<typeof gitRepository>[0] = {},
): SkillRepository {
  const settings = { providers: { mock: { base_url: url } }, prices: { small: { input: 10, output: 10 } } };
  const skills = topics(count).flatMap((name) => [
    [`skills/${name}/SKILL.md`, topicSkill(name)],
    [`skills/${name}/benchmark.yaml`, topicBenchmark(name)],
  ]);
  const repository = gitRepository({ 'skillgauge.yaml': stringify(settings), ...Object.fromEntries(skills), ...more });
  return {
    ...repository,
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(repository.folder, path)), { recursive: true });
        writeFileSync(join(repository.folder, path), content);
      }
    },
  };
}
