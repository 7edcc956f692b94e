import { randomBytes } from 'node:crypto';
import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';

/** A word of letters alone, which survives wherever numbers and ids are taken out of a text. */
export function newMarker(): string {
  return `zq${[...randomBytes(10)].map((byte) => String.fromCharCode(97 + (byte % 26))).join('')}`;
}

export const SHARED_PROMPT = { role: 'system', content: 'Look up orders, and be brief. '.repeat(20) };

/** Three calls: one loads a skill, one has a tool fail, one answers. The marker is in every part but the system prompt. */
export function markedConversation(
  marker: string,
  labels: CaptureRecord = {},
  start = '2026-03-01T10:00:00Z',
): CaptureRecord[] {
  const id = randomBytes(6).toString('hex');
  const steps = [
    SHARED_PROMPT,
    user(`Where is the order of ${marker}? ${'It is late. '.repeat(20)}`),
    callsTool(`load_${id}`, 'read_skill', { name: 'orders' }),
    toolResult(`load_${id}`, 'Call the orders API.'),
    callsTool(`find_${id}`, 'find_order', { note: `asked by ${marker}` }),
    toolResult(`find_${id}`, `Error: nothing is on file for ${marker} today`),
    assistant(`Sorry, ${marker}.`),
  ];
  return [2, 4, 6].map((at) =>
    chatRecord({
      history: steps.slice(0, at),
      reply: steps[at],
      timestamp: new Date(Date.parse(start) + at * 1000).toISOString(),
      ...labels,
    }),
  );
}

/** One trial of an imported run, with the marker in its prompt, its reply, its assertion and a file that it wrote. */
export function markedTrial(marker: string, run: string, passed: boolean, labels: CaptureRecord = {}): CaptureRecord {
  return chatRecord({
    history: [user(`Greet ${marker}`)],
    reply: assistant(`Hello ${marker}`),
    assertions: [{ type: 'response_contains', value: marker, passed, actual: `Hello ${marker}` }],
    file_changes: { files: [{ path: `${marker}.txt`, change: 'added', size: 22, after: marker }], omitted: 0 },
    timestamp: '2026-03-01T11:00:00Z',
    prompt: 'greeting',
    run,
    ...labels,
  });
}
