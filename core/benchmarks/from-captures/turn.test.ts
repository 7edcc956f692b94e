import { expect, test } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import type { JsonObject } from '@/core/json';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { mocksOf } from './mocks';
import { readConversation, turnOf } from './turn';

const turnFrom = (members, own) => turnOf({ own, members, ...readConversation(members[0].conversation) });

const ping = (id: string) => callsTool(id, 'ping', { host: 'a', port: 80 });

test('a retried call becomes a sequence', () => {
  const logged = (history: JsonObject[], result?: string) =>
    readCapture(
      chatRecord({
        origin: 'claude-code',
        history,
        reply: result ? ping('c') : assistant('Up'),
        tool_calls: result ? [{ name: 'ping', arguments: { host: 'a', port: 80 }, result }] : [],
      }),
    );
  const own = logged([toolResult('c', 'Error: busy')], 'pong');
  const session = [logged([user('Is it up?')], 'Error: busy'), own, logged([toolResult('c', 'pong')])];
  const turn = turnFrom(session, own);
  expect(turn).toMatchObject({ asked: ['Is it up?'], reply: 'Up' });
  expect(mocksOf(turn.tool_calls, [])).toEqual([
    {
      tool: 'ping',
      match: { host: 'a', port: '80' },
      sequence: [{ result: 'Error: busy', error: 'Error: busy' }, { result: 'pong' }],
    },
  ]);
});

test('a follow-up brings the conversation before it, and not the skill listing', () => {
  const system = { role: 'system', content: 'Be kind.\n\n<available_skills>\n- a: b\n</available_skills>\nBe brief.' };
  const own = readCapture(
    chatRecord({
      history: [system, user('Is it up?'), ping('c'), toolResult('c', 'pong'), assistant('Up'), user('Sure?')],
    }),
  );
  expect(turnFrom([own], own)).toMatchObject({
    asked: ['Sure?'],
    history: [{ user: 'Is it up?' }, { assistant: 'Up' }],
    tool_calls: [],
    system_prompt: expect.stringMatching(/^Be kind\.\s+Be brief\.$/),
  });
});

test("Claude Code's listing and skill text are not what the user asked, and its load becomes a run's", () => {
  const load = { name: 'Skill', arguments: { skill: 'ops:uptime' }, result: 'Launching skill: ops:uptime' };
  const logged = (history: JsonObject[], call: { name: string; arguments: JsonObject; result: string }) =>
    readCapture(chatRecord({ origin: 'claude-code', history, tool_calls: [call] }));
  const first = logged(
    [user('<command-name>/ide</command-name>'), user('Is it up?'), user('The following skills are available:\n- a')],
    load,
  );
  const own = logged([user('Base directory for this skill: /skills/uptime\n\n# Uptime\nPing it.')], {
    name: 'ping',
    arguments: {},
    result: 'pong',
  });
  const turn = turnFrom([first, own], own);
  expect(turn).toMatchObject({
    asked: ['Is it up?'],
    tool_calls: [{ name: 'read_skill', arguments: { name: 'uptime' }, result: '# Uptime\nPing it.' }, { name: 'ping' }],
  });
  expect(mocksOf(turn.tool_calls, []).map(({ tool }) => tool)).toEqual(['ping']);
});

test('a question that an app wraps in a tag is still what was asked', () => {
  const own = readCapture(chatRecord({ history: [user('<user_query>Is it up?</user_query>')] }));
  expect(turnFrom([own], own).asked).toEqual(['<user_query>Is it up?</user_query>']);
});
