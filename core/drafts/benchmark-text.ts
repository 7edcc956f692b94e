import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import { BUILTIN } from '@/core/agents/agent-choice';
import { isSimulatedModel } from '@/core/models/simulated';
import type { Draft, StoredTest } from './draft';
import { OUTCOME_LABELS } from './wording';

export interface DraftSetting extends Pick<Draft, 'skill' | 'version' | 'model' | 'drafter_model' | 'agent'> {
  trials: number;
  /** The name of the skill's own file, beside which the benchmark lies. */
  skill_file: string;
  shell: boolean;
}

/** The library writes these as they are, though YAML allows them only as escapes. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A model wrote some of these words, so nothing in them may end the comment's line. */
function comment(lines: string[]): string {
  return lines.map((line) => ` ${line.replace(/[\s\p{C}]+/gu, ' ').trim()}`).join('\n');
}

/**
 * The benchmark of the tests that were not dropped. Their files are written into it, so that a draft is this one file:
 * no part of the skill's version, and with nothing beside it that another program could take for a skill or a setting.
 */
export function benchmarkText(setting: DraftSetting, tests: readonly StoredTest[]): string {
  const { skill, version, model, drafter_model, agent, trials, skill_file, shell } = setting;
  const kept = tests.filter(({ outcome }) => outcome !== 'dropped');
  const document = new Document(
    {
      project: skill,
      model,
      ...(agent !== BUILTIN && { agent }),
      skills: [{ name: skill, path: `./${skill_file}` }],
      ...(shell && { shell }),
      ...(trials > 1 && { trials }),
      max_iterations: 20,
      trial_timeout_seconds: 300,
      prompts: kept.map(({ entry }) => entry),
    },
    { aliasDuplicateObjects: false },
  );
  const writer = isSimulatedModel(drafter_model) ? `the simulated model ${drafter_model}` : drafter_model;
  document.commentBefore = comment([
    `Model-written by ${writer}, for v${version} of ${skill}. Read the tests before you rely on them.`,
    'Each was run with the skill. Each task fails when the agent does nothing, and was also run without the skill.',
  ]);
  const prompts = document.get('prompts');
  for (const [index, node] of (isSeq(prompts) ? prompts.items : []).entries()) {
    const { outcome, note } = kept[index] as StoredTest;
    if (!isMap(node)) continue;
    node.spaceBefore = index > 0;
    if (note) node.commentBefore = comment([`${OUTCOME_LABELS[outcome]}. ${note}`]);
  }
  visit(document, {
    Scalar(_, node) {
      if (String(node.value).search(UNPRINTABLE) >= 0) node.type = 'QUOTE_DOUBLE';
    },
    Map(_, node) {
      const isShort = node.items.every(({ value }) => isScalar(value) && /^.{0,80}$/.test(String(value.value)));
      node.flow = node.has('type') && isShort;
    },
  });
  return document
    .toString({ lineWidth: 0 })
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
