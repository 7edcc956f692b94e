import { z } from 'zod';
import type { Part } from '@/core/records/capture';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { excerpt, withPlainNewlines } from '@/core/text';
import { pathProblem, skillPath } from './editable-files';
import { fileText } from './file-changes';
import type { Edit } from './proposal';

export const PROPOSE_EDITS = 'propose_edits';
/** In each file. */
export const MOST_EDITS = 4;
export const MOST_FILES = 4;

const replySchema = z.object({
  rationale: z.string(),
  edits: z.array(z.object({ file: z.string().nullish(), find: z.string(), replace: z.string() })),
});

export interface Suggestion {
  rationale: string;
  edits: Edit[];
}

export function editOf(file: string | null | undefined, find: string, replace: string): Edit {
  const path = skillPath(file);
  return path === SKILL_FILE ? { find, replace } : { file: path, find, replace };
}

export function mayNotEdit(path: string, reason: string): string {
  return `The edit may not write "${excerpt(path, 200)}": ${reason}.`;
}

/** Why an edit may not be tried. It is shown to later proposers, so it never quotes a prompt or an expected answer. */
export interface Refusal {
  refusal: string;
}

export function readSuggestion(reply: readonly Part[]): Suggestion | Refusal {
  const [call, ...more] = reply.filter((part) => part.type === 'tool_call' && part.name === PROPOSE_EDITS);
  if (call?.type !== 'tool_call') return { refusal: `The proposer did not call ${PROPOSE_EDITS}.` };
  if (more.length > 0) return { refusal: `The proposer called ${PROPOSE_EDITS} more than once.` };
  const { data, error } = replySchema.safeParse(call.arguments);
  if (data) return { ...data, edits: data.edits.map(({ file, find, replace }) => editOf(file, find, replace)) };
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  return { refusal: `The proposer's reply is malformed (${path.join('.') || 'arguments'}: ${message}).` };
}

function appended(text: string, addition: string): string {
  if (text === '') return addition.replace(/(?<=[^\n])$/, '\n');
  const start = text.endsWith('\n') || addition.startsWith('\n') ? text : `${text}\n`;
  return start + addition + (text.endsWith('\n') && !addition.endsWith('\n') ? '\n' : '');
}

/** Applies the edits in order, each to the result of the last. It gives their files' texts by path, with plain newlines. */
export function applyEdits(skill: SkillSnapshot, edits: readonly Edit[]): Map<string, string> | Refusal {
  const texts = new Map<string, string>();
  for (const [index, edit] of edits.entries()) {
    const path = skillPath(edit.file);
    const problem = pathProblem(skill, path);
    if (problem !== null) return { refusal: mayNotEdit(path, problem) };
    const text = texts.get(path) ?? fileText(skill, path) ?? undefined;
    const [find, replace] = [withPlainNewlines(edit.find), withPlainNewlines(edit.replace)];
    if (find === '') {
      texts.set(path, appended(text ?? '', replace));
      continue;
    }
    if (text === undefined) return { refusal: `Edit ${index + 1} is of "${path}", and the skill has no such file.` };
    const at = text.indexOf(find);
    if (at < 0 || text.includes(find, at + 1)) {
      const where = path === SKILL_FILE ? 'the skill' : path;
      const fault = at < 0 ? `is not in ${where}` : `is in ${where} more than once`;
      return { refusal: `The anchor of edit ${index + 1} ${fault}: "${excerpt(find, 80)}".` };
    }
    texts.set(path, text.slice(0, at) + replace + text.slice(at + find.length));
  }
  return texts;
}
