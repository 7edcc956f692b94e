import { z } from 'zod';
import { excerpt } from '@/core/text';

/** How much of a trial an assertion quotes. */
export const EVIDENCE_LENGTH = 200;

export const searchShape = {
  value: z.string().min(1, 'give the text to look for; empty text is in everything'),
  case_sensitive: z.boolean().optional(),
};

export type Search = z.infer<z.ZodObject<typeof searchShape>>;

/** Upper case, because lowering depends on a letter's place in its word (Greek sigma) and leaves ß apart from SS. */
function comparable(text: string, caseSensitive: boolean | undefined): string {
  // No-break spaces come with pasted values and in models' numbers, and look like any other.
  const composed = text.normalize().replace(/[\u00a0\u202f]/g, ' ');
  return caseSensitive ? composed : composed.toUpperCase();
}

/** The first occurrence with some text around it, or null if there is none. */
export function findText(text: string, { value, case_sensitive }: Search): string | null {
  const at = comparable(text, case_sensitive).indexOf(comparable(value, case_sensitive));
  if (at < 0) return null;
  const from = Math.max(0, at - EVIDENCE_LENGTH / 4);
  return quote(from > 0 ? `…${text.slice(from).toWellFormed()}` : text);
}

export function quote(text: string): string {
  return text.trim() === '' ? 'empty text' : `"${excerpt(text, EVIDENCE_LENGTH)}"`;
}

export function describeSearch({ value, case_sensitive }: Search): string {
  return case_sensitive ? `${quote(value)} in that case` : quote(value);
}
