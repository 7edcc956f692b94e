import { z } from 'zod';
import type { Part } from '@/core/records/capture';
import { excerpt, withPlainNewlines } from '@/core/text';
import type { Edit } from './proposal';

export const PROPOSE_EDITS = 'propose_edits';
export const MOST_EDITS = 4;

const replySchema = z.object({
  rationale: z.string(),
  edits: z.array(z.object({ find: z.string(), replace: z.string() })),
});

export type Suggestion = z.infer<typeof replySchema>;

/** Why an edit may not be tried. It is shown to later proposers, so it never quotes a prompt or an expected answer. */
export interface Refusal {
  refusal: string;
}

export function readSuggestion(reply: readonly Part[]): Suggestion | Refusal {
  const [call, ...more] = reply.filter((part) => part.type === 'tool_call' && part.name === PROPOSE_EDITS);
  if (call?.type !== 'tool_call') return { refusal: `The proposer did not call ${PROPOSE_EDITS}.` };
  if (more.length > 0) return { refusal: `The proposer called ${PROPOSE_EDITS} more than once.` };
  const { data, error } = replySchema.safeParse(call.arguments);
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  return { refusal: `The proposer's reply is malformed (${path.join('.') || 'arguments'}: ${message}).` };
}

function appended(text: string, addition: string): string {
  const start = text.endsWith('\n') || addition.startsWith('\n') ? text : `${text}\n`;
  return start + addition + (text.endsWith('\n') && !addition.endsWith('\n') ? '\n' : '');
}

/** Applies the edits in order, each to the result of the last. The text comes back with plain newlines. */
export function applyEdits(skillText: string, edits: readonly Edit[]): { text: string } | Refusal {
  let text = withPlainNewlines(skillText);
  for (const [index, edit] of edits.entries()) {
    const [find, replace] = [withPlainNewlines(edit.find), withPlainNewlines(edit.replace)];
    if (find === '') {
      text = appended(text, replace);
      continue;
    }
    const at = text.indexOf(find);
    if (at < 0 || text.includes(find, at + 1)) {
      const problem = at < 0 ? 'is not in the skill' : 'is in the skill more than once';
      return { refusal: `The anchor of edit ${index + 1} ${problem}: "${excerpt(find, 80)}".` };
    }
    text = text.slice(0, at) + replace + text.slice(at + find.length);
  }
  return { text };
}
