import { describe, expect, test } from 'vitest';
import { type Habits, prose, SYSTEM } from '@/testing/agent-traffic';
import { useTestDatabase } from '@/testing/database';
import { audit, findings, RULES } from './fixtures/audit';

useTestDatabase();

test("a team's own reminder at the end of each tool result is repeated text", async () => {
  const result: Habits['result'] = ({ turn }) =>
    `${prose(turn, 300)}\n<system-reminder>${prose(5, 1500)}</system-reminder>`;
  expect(await findings({ result, turns: 4 })).toMatchObject([
    { kind: 'repeated', name: expect.stringContaining('<system-reminder>') },
  ]);
});

describe('repeated text', () => {
  test('is not a short refrain, or rules that open each conversation', async () => {
    expect(await findings({ turns: 5, ask: (question) => `${question}\n\nAnswer in plain English, please.` })).toEqual(
      [],
    );
    expect(await findings({ turns: 5, ask: (question, { turn }) => (turn === 0 ? RULES : '') + question })).toEqual([]);
  });

  test('is found across the calls of a conversation that the provider holds', async () => {
    const records = [1, 2, 3, 4].map((turn) => ({
      session: 'held',
      timestamp: `2026-09-01T09:0${turn}:00Z`,
      request: {
        model: 'gpt-5-mini',
        instructions: SYSTEM,
        input: `${RULES}\n\nStep ${turn}`,
        previous_response_id: `resp_${turn - 1}`,
      },
      response: {
        object: 'response',
        id: `resp_${turn}`,
        output: [],
        usage: { input_tokens: 2000 * turn, output_tokens: 5 },
      },
    }));
    expect(await audit(records)).toMatchObject([{ kind: 'repeated', calls: 3 }]);
  });
});
