import { expect, it } from 'vitest';
import { labelsOf } from './headers';

it.each([
  [{ 'x-claude-code-session-id': 'main' }, undefined],
  [{ 'session-id': 'main', 'thread-id': 'main' }, undefined],
  [{ 'x-claude-code-session-id': 'main', 'x-claude-code-agent-id': 'sub' }, 'sub'],
  [{ 'session-id': 'main', 'thread-id': 'sub', 'x-codex-parent-thread-id': 'middle' }, 'sub'],
  [{ session_id: 'sub', 'x-openai-subagent': 'review', 'x-codex-parent-thread-id': 'main' }, 'sub'],
  [{ 'x-opencode-session-id': 'sub', 'x-opencode-parent-session-id': 'main' }, 'sub'],
  [{ 'x-skillgauge-session': 'main', 'x-claude-code-session-id': 'own', 'x-claude-code-agent-id': 'sub' }, 'sub'],
])('finds the session and the sub-agent in %j', (headers, agent) => {
  expect(labelsOf(headers)).toEqual({ session: 'main', agent });
});

it('takes the team from a key, and the user from a personal one, whatever the headers say', () => {
  const key = { team: 'shop', user: 'ann' };
  expect(labelsOf({ 'x-skillgauge-team': 'other' }, key)).toEqual(key);
  expect(labelsOf({ 'x-skillgauge-user': 'bob' }, key).user).toBe('ann');
});
