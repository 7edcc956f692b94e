import { posix } from 'node:path';
import { z } from 'zod';
import { READ_SKILL } from '@/core/records/tool-names';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { excerpt } from '@/core/text';
import { invalidArguments } from './invalid-arguments';
import { failedCall, type ToolOutcome, type ToolSource, type ToolSpec } from './tool-source';

const READ_SKILL_TOOL: ToolSpec = {
  name: READ_SKILL,
  description: "Load a skill's instructions, or another file of that skill.",
  input_schema: {
    type: 'object',
    properties: {
      name: { type: 'string' },
      file: { type: 'string', description: "A path within the skill's folder; leave out for the instructions" },
    },
    required: ['name'],
  },
  connector: null,
};

const argumentsSchema = z.object({ name: z.string(), file: z.string().nullish() });

/** Serves the pinned snapshots and never touches the disk, so no path can lead outside a skill. */
export function readSkillTool(skills: SkillSnapshot[]): ToolSource {
  return {
    tools: skills.length === 0 ? [] : [READ_SKILL_TOOL],
    async call(_name: string, args: unknown): Promise<ToolOutcome> {
      const parsed = argumentsSchema.safeParse(args);
      if (!parsed.success) return invalidArguments(parsed.error);
      const { name, file } = parsed.data;
      const skill = skills.find((candidate) => candidate.name === name);
      if (skill === undefined)
        return failedCall(`There is no skill "${name}". Skills: ${names(skills.map((s) => s.name))}`);

      const path = posix.normalize((file || SKILL_FILE).replaceAll('\\', '/')).normalize();
      const found = skill.files.find((candidate) => candidate.path === path);
      if (found === undefined) {
        const files = names(skill.files.map((f) => f.path));
        return { ...failedCall(`The skill "${name}" has no file "${file}". Files: ${files}`), own: true };
      }
      const text = textOf(found.content);
      return text === null ? failedCall(`"${path}" is not a UTF-8 text file.`) : { result: text, error: null };
    },
    isReadOnly: (): boolean => true,
  };
}

function names(list: string[]): string {
  return excerpt(list.join(', '), 1000);
}
