import { expect } from '@playwright/test';
import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import type { RunningServer } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

export const FAILED_TRIAL: CaptureRecord = {
  id: 'failed-trial',
  team: 'shop',
  session: 'stock-check',
  run: 'nightly',
  prompt: 'stock',
  duration_ms: 2400,
  ttft_ms: 310,
  model: 'gpt-5-mini',
  messages: [
    { role: 'system', content: 'Load a skill before you act.' },
    user('How many kettles are in stock?'),
    callsTool('call_1', 'http_request', { url: 'https://shop.example/stok', method: 'GET' }),
    toolResult('call_1', 'HTTP 404\n{"error":"No route /stok"}'),
    assistant('I could not find out.'),
  ],
  usage: { input_tokens: 1200, output_tokens: 34 },
  assertions: [
    { type: 'tool_called', tool: 'http_request', passed: true },
    {
      type: 'response_contains',
      passed: false,
      label: 'response_contains: 42',
      expected: 'A reply with "42"',
      actual: 'No such text',
    },
  ],
};

export const MARKUP = '<img src="/leak" onerror="document.title=1"></script><b>bold</b> [link](/leak) {{7*7}}';

/** Markup in every place that a capture can put text on screen. */
export const HOSTILE: CaptureRecord = chatRecord({
  id: 'hostile',
  team: '<b>team</b>',
  project: MARKUP,
  user: MARKUP,
  session: MARKUP,
  replyModel: MARKUP,
  history: [user(MARKUP), callsTool('call_1', MARKUP, { [MARKUP]: MARKUP }), toolResult('call_1', `Error: ${MARKUP}`)],
  reply: assistant(MARKUP),
  assertions: [{ type: MARKUP, passed: false, value: { nested: MARKUP } }],
});

/** 500 turns, the last of which has a tool result of 5 MB. */
export const HUGE: CaptureRecord = chatRecord({
  id: 'huge',
  history: [
    ...Array.from({ length: 499 }, (_, turn) => [user(`Question ${turn}`), assistant(`Answer ${turn}`)]).flat(),
    user('Read the whole log'),
    callsTool('call_1', 'read_log'),
    toolResult('call_1', 'One line of a long log\n'.repeat(228_000)),
  ],
  reply: assistant('It is long.'),
});

export function jsonl(records: CaptureRecord[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export async function importRecords(server: RunningServer, records: CaptureRecord[]): Promise<void> {
  const result = await server.cli(['import', tempFolder({ 'captures.jsonl': jsonl(records) }), '--json']);
  expect(result.json()).toMatchObject({ imported: records.length, rejected: [] });
}
