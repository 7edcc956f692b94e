import { z } from 'zod';
import { plural } from '@/core/format/number';
import type { ToolCall } from '@/core/records/capture';
import { SEARCH_TOOLS } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import type { AssertionSubject } from './assertion-kind';

/** How much of a trial an assertion quotes. */
export const EVIDENCE_LENGTH = 200;

export const toolName = z.string().trim().min(1);

/** A client's tool answers to its own name too. */
export function isCallTo(tool: string | undefined, call: ToolCall): boolean {
  return call.name === tool || (tool !== undefined && call.client_name === tool);
}

/** With no tool named, every call but the searches, so that an assertion means the same however connectors load. */
export function callsTo(tool: string | undefined, subject: AssertionSubject): ToolCall[] {
  return subject.tool_calls.filter((call) => (tool === undefined ? call.name !== SEARCH_TOOLS : isCallTo(tool, call)));
}

/** How often a tool was called or, if never, what was called in its place. */
export function describeCalls(tool: string | undefined, subject: AssertionSubject): string {
  const made = callsTo(tool, subject).length;
  if (made > 0) return plural(made, 'call');
  const others = [...new Set(subject.tool_calls.map((call) => call.name))];
  return others.length === 0 ? '0 calls' : `0 calls (it called ${excerpt(others.join(', '), EVIDENCE_LENGTH)})`;
}
