import { onTestFinished } from 'vitest';
import { type OpenToolsOptions, openTools } from '@/adapters/tools/open-tools';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import type { SkillSnapshot } from '@/core/skills/skill';
import { snapshotOf } from '@/core/skills/snapshot';
import type { Toolbox } from '@/core/tools/toolbox';
import { tempFolder } from './temp-folder';

export function skillOf(files: Record<string, string | Uint8Array>, name?: string): SkillSnapshot {
  return snapshotOf(
    Object.entries(files).map(([path, content]) => ({ path, content: Buffer.from(content) })),
    name,
  );
}

/** The tools of a benchmark that has these keys. They are closed when the test ends. */
export async function toolsFor(keys: object, options: Partial<OpenToolsOptions> = {}): Promise<Toolbox> {
  const benchmark = await parseBenchmark(JSON.stringify({ model: 'm', prompts: [{ text: 'Hi' }], ...keys }), 'b.yaml');
  const skills = benchmark.skills.map(({ path }) => skillOf({ 'SKILL.md': `# ${path}\nAbout ${path}.` }));
  const folder = tempFolder();
  const toolbox = await openTools({
    benchmark,
    skills,
    connectors: {},
    env: {},
    folder,
    workspace: folder,
    ...options,
  });
  onTestFinished(toolbox.close);
  return toolbox;
}
