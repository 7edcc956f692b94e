import { visibleText } from '@/core/dialects/parts';
import type { Part } from '@/core/records/capture';
import { skillOfCall } from '@/core/skills/loads';

/** The first candidate that a reply loads or calls; failing that, the only one that its text names. */
export function modelChoice(parts: Part[], names: ReadonlySet<string>): string | null {
  const called = parts.flatMap((part) => (part.type === 'tool_call' ? (skillOfCall(part) ?? part.name) : []));
  const named = [...new Set(visibleText(parts).match(/[\p{L}\p{N}_-]+/gu))].filter((word) => names.has(word));
  return called.find((name) => names.has(name)) ?? (named.length === 1 ? named[0] : null) ?? null;
}
