import type { Capture, Part } from '@/core/capture/capture';
import { digest } from '@/core/storage/digest';

/** Clients reword what they send back, but keep a reply's text and the ids of its tool calls. */
function marksOf(part: Part): string[] {
  if (part.type === 'tool_call') return [part.id ?? digest(JSON.stringify([part.name, part.arguments]))];
  if (part.type === 'tool_result') return part.id ? [part.id] : [];
  return part.type === 'text' && part.text.trim() ? [digest(part.text.trim())] : [];
}

/** What a later request shows if it repeats this capture's replies, or brings the results of its tool calls. */
export function replyMarks({ exchanges }: Capture): string[] {
  return exchanges.flatMap(({ reply }) => reply.parts.flatMap(marksOf));
}

export function repeatsReply({ exchanges }: Capture, marks: ReadonlySet<string>): boolean {
  return exchanges
    .flatMap(({ request }) => request.messages)
    .flatMap(({ role, parts }) => parts.filter(({ type }) => role === 'assistant' || type === 'tool_result'))
    .some((part) => marksOf(part).some((mark) => marks.has(mark)));
}
