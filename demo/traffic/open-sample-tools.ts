import { join } from 'node:path';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { openTools } from '@/adapters/tools/open-tools';
import { benchmarkSchema } from '@/core/benchmarks/benchmark';
import type { SkillSnapshot } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import type { Toolbox } from '@/core/tools/toolbox';
import { MODELS } from '@/demo/story/settings';
import { type Variant, variantText } from '@/demo/story/variant';

/** The tools that a benchmark of these skills would get, with each skill at its variant if it has one. */
export async function openSampleTools(
  folder: string,
  names: string[],
  variants: Variant[],
  env: Record<string, string>,
): Promise<Toolbox> {
  const readSkill = async (name: string): Promise<SkillSnapshot> => {
    const correct = await readSkillFolder(join(folder, name));
    const variant = variants.find(({ skill }) => skill === name);
    return variant ? withSkillText(correct, variantText(correct.text, variant)) : correct;
  };
  const benchmark = benchmarkSchema.parse({
    model: MODELS.medium,
    skills: names.map((path) => ({ path, env: Object.keys(env) })),
    prompts: [{ text: 'Tools are opened for a benchmark, and a benchmark needs a prompt.' }],
  });
  return openTools({ benchmark, skills: await Promise.all(names.map(readSkill)), connectors: {}, env, folder });
}
