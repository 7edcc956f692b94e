import { describe, expect, test } from 'vitest';
import type { FindingQuery } from '@/core/captures/filters';
import type { CaptureRecord } from '@/core/records/record';
import { agentTraffic, type Habits, prose, SYSTEM } from '@/testing/agent-traffic';
import { useTestDatabase } from '@/testing/database';
import { audit, findings, NOTE, near, noteFromDay3, RULES, stored } from './fixtures/audit';
import { getFindings } from './get-findings';

useTestDatabase();

describe('bloat', () => {
  test.each([
    ['lines', NOTE],
    ['one long line', prose(73, 73_000, ' ')],
    ['one phrase over and over', 'Mind the gap between the train and the platform. '.repeat(1500)],
  ])('is found inside a varying message, as %s', async (_, note) => {
    const ask: Habits['ask'] = (question, { day, turn }) =>
      day >= 2 && turn === 0 ? `${question} ${note} ${question.slice(9)}` : question;
    expect(await findings({ ask })).toMatchObject([{ kind: 'bloat', since: '2026-09-03', tokens: near(18_250) }]);
  });

  test('keeps its day despite a stray early copy and calls that lack it', async () => {
    const system: Habits['system'] = ({ day, conversation }) =>
      conversation === 1 || (day >= 4 && conversation % 4 !== 1) ? SYSTEM + NOTE : SYSTEM;
    expect(await findings({ system, days: 10, turns: 1 })).toMatchObject([{ kind: 'bloat', since: '2026-09-05' }]);
  });

  test.each<[string, (record: CaptureRecord, late: boolean) => CaptureRecord]>([
    ['one session that lasts for days', (record) => ({ ...record, session: 'one' })],
    [
      'an agent that changed its model on the same day',
      (record, late) => (late ? { ...record, model: 'gpt-5' } : record),
    ],
  ])('is found in %s', async (_, change) => {
    const records = agentTraffic(noteFromDay3).map((record, index) => change(record, index >= 36));
    expect(await audit(records)).toMatchObject([{ kind: 'bloat', since: '2026-09-04' }]);
  });

  test('is found after only two sessions, where it comes and goes within each', async () => {
    const system: Habits['system'] = ({ day, turn }) => (day >= 2 && turn !== 1 ? SYSTEM + NOTE : SYSTEM);
    expect(await findings({ system, perDay: 1, turns: 4 })).toMatchObject([{ kind: 'bloat', since: '2026-09-03' }]);
  });

  test('is not the history of one long session, or the prompt of a second model that works beside the first', async () => {
    const ask: Habits['ask'] = (text, at) => (at.conversation === 17 && at.turn === 0 ? NOTE : text);
    const hourly = (record: CaptureRecord, index: number) => ({
      ...record,
      timestamp: new Date(index * 3_600_000).toISOString(),
    });
    expect(await audit(agentTraffic({ turns: 6, ask }).map(hourly))).toEqual([]);
    const beside = agentTraffic(noteFromDay3)
      .slice(36)
      .map((record) => ({ ...record, model: 'gpt-5' }));
    expect(await audit([...agentTraffic(), ...beside])).toEqual([]);
  });

  test('is dated from before the range, in the zone asked for, and priced within it', async () => {
    const actor = await stored(agentTraffic(noteFromDay3));
    const first = async (query: FindingQuery) => (await getFindings(actor, query)).items[0];
    expect(await first({ from: '2026-09-06' })).toMatchObject({
      since: '2026-09-04',
      calls: 12,
      id: (await first({}))?.id,
    });
    expect(await first({ tz: '-10:00' })).toMatchObject({ since: '2026-09-03' });
    expect(await first({ to: '2026-09-03' })).toBeUndefined();
  });

  test.each<[string, Habits]>([
    ['a large prompt that was always there', { system: () => NOTE }],
    [
      'a prompt that was tried for a few minutes',
      {
        days: 1,
        perDay: 40,
        turns: 1,
        system: ({ conversation }) => (conversation >= 20 && conversation < 23 ? NOTE : SYSTEM),
      },
    ],
    ['a short note', { system: ({ day }) => SYSTEM + (day >= 3 ? RULES : '') }],
    ['a rewritten prompt', { system: ({ day }) => prose(day >= 3 ? 1 : 2, 20_000) }],
    ['a text on a few calls', { days: 12, system: ({ conversation }) => (conversation % 4 === 3 ? NOTE : SYSTEM) }],
    [
      'a document in one conversation',
      { turns: 4, ask: (text, at) => (at.conversation === 17 && at.turn === 0 ? NOTE : text) },
    ],
    [
      'another document each time',
      { ask: (text, at) => (at.day >= 3 && at.turn === 0 ? prose(at.conversation, 20_000) : text) },
    ],
  ])('is not %s', async (_, habits) => expect(await findings(habits)).toEqual([]));
});
