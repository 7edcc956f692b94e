import { describe, expect, test } from 'vitest';
import { agentTraffic, deferredTrial, type Habits, OWN_TOOLS, prose, sampleServer } from '@/testing/agent-traffic';
import { useTestDatabase } from '@/testing/database';
import { audit, findings, near, withIdle } from './fixtures/audit';

useTestDatabase();

test('gives every finding, past two hundred', async () => {
  const servers = Array.from({ length: 205 }, (_, number) => sampleServer(`idle${number}`, 2)).flat();
  const records = agentTraffic({ tools: [...OWN_TOOLS, ...servers] }).slice(0, 12);
  expect(await audit(records)).toHaveLength(205);
});

describe('unused tools', () => {
  test('name a server written with a dot, though a tool of no server shares a name with one of its own', async () => {
    const dotted = sampleServer('calendar', 8).map((tool, index) => ({ ...tool, name: `calendar.action${index}` }));
    const tools = [...dotted, { name: 'action0', description: 'Acts', input_schema: {} }];
    expect(await findings({ tools, call: () => 'action0' })).toMatchObject([{ name: 'calendar' }]);
  });

  test('spare a server that was called once, or hardly offered, or deferred', async () => {
    const call: Habits['call'] = ({ conversation }) =>
      conversation === 7 ? 'mcp__calendar__action2' : `mcp__shop__action${conversation % 3}`;
    expect(await findings({ ...withIdle, call })).toEqual([]);
    expect(await findings({ ...withIdle, days: 1, perDay: 2 })).toEqual([]);
    const deferred = sampleServer('calendar', 8).map((tool) => ({ ...tool, defer_loading: true }));
    expect(await findings({ dialect: 'anthropic-messages', tools: [...OWN_TOOLS, ...deferred] })).toEqual([]);
  });

  test('include the idle part of a large server, and tools of no server', async () => {
    const loose = { name: 'draw_chart', description: prose(1, 3000), input_schema: {} };
    const items = await findings({ tools: [...sampleServer('shop', 30), loose] });
    expect(items.map(({ parts }) => parts.length)).toEqual([27, 1]);
    expect(items[1]?.name).toBe('draw_chart');
  });

  test('cost the cache price where they were cached, and save as much a month', async () => {
    const [[cold], [warm]] = await Promise.all(
      [0, 0.6].map((cached) =>
        audit(agentTraffic({ ...withIdle, cached, dialect: 'anthropic-messages' }), { to: '2026-09-20' }),
      ),
    );
    const millions = ((cold?.tokens ?? 0) * 72) / 1e6;
    expect(cold).toMatchObject({
      spent_usd: near(millions * 3, 0.01),
      cost_usd: near(millions * 3, 0.01),
    });
    expect(warm?.spent_usd).toEqual(near(millions * 0.3, 0.01));
  });

  test('have no cost, rather than none, on an unpriced model', async () => {
    const records = agentTraffic(withIdle).map((record) => ({ ...record, model: 'house-model' }));
    expect(await audit(records)).toMatchObject([{ cost_usd: null, spent_usd: null, unpriced_calls: 72 }]);
  });
});

test('a deferred tool is hidden if a failed trial needed it and no search found it', async () => {
  expect(await audit([deferredTrial(1, false), deferredTrial(2, false)])).toMatchObject([
    {
      kind: 'hidden_tools',
      name: 'mcp__tracker__open_ticket',
      calls: 2,
      next_step: expect.stringContaining('“load: eager” on tracker'),
    },
  ]);
  expect(await audit([deferredTrial(1, true), deferredTrial(2, false, true)])).toEqual([]);
});
