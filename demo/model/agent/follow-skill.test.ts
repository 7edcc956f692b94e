import { expect, test } from 'vitest';
import type { Step } from '@/demo/model/conversation';
import { followSkill } from './follow-skill';

/** Answers each request with the next result, and returns the requests and the reply. */
function play(skill: string, prompts: string[], results: string[]) {
  const steps: Step[] = [];
  for (;;) {
    const turn = followSkill(skill, { system: '', prompts, earlier: [], steps, tools: new Set() });
    if ('text' in turn) return { sent: steps.map((step) => step.arguments), reply: turn.text };
    steps.push({ ...turn, result: results[steps.length] ?? 'Error: no more results' });
  }
}

const LIBRARY = `# Library

Requests go to \`$LIBRARY_URL\` with \`Authorization: Bearer $TOKEN\`.

| Question | Request |
|---|---|
| Who has borrowed a book | \`GET /loans/{isbn}\` |
| Overdue books at a branch | \`GET /overdue\` with \`branch={branch}\`; show each \`title\` |

The branch is one of \`north\` and \`harbour\`.

1. Fetch every page, passing \`nextToken\` as \`after\`.
2. After a 5xx, try again up to two times.
`;

test('follows a table of requests, with the paging that the skill describes', () => {
  const pages = ['{"books":[{"title":"Atlas"}],"nextToken":"a b"}', '{"books":[{"title":"Almanac"}]}'];
  const results = pages.map((page) => `HTTP 200 OK\n${page}`);
  const { sent, reply } = play(LIBRARY, ['What is overdue at Harbour?'], results);
  expect(sent.map(({ url }) => url)).toEqual([
    '$LIBRARY_URL/overdue?branch=harbour',
    '$LIBRARY_URL/overdue?branch=harbour&after=a%20b',
  ]);
  expect(sent[0]?.headers).toEqual({ Authorization: 'Bearer $TOKEN' });
  expect(reply).toBe('I found 2:\n\n- Atlas\n- Almanac');
});

test('retries as often as it is told, then reports the error that it saw', () => {
  const { sent, reply } = play(LIBRARY, ['Who borrowed 978-3?'], Array(9).fill('HTTP 502\n{"message":"Busy"}'));
  expect(sent.map(({ url }) => url)).toEqual(Array(3).fill('$LIBRARY_URL/loans/978-3'));
  expect(reply).toContain('HTTP 502: Busy');
});

test.each(['HTTP 404\nNo such book', 'Error: that host is not allowed'])('does not retry after %s', (result) => {
  expect(play(LIBRARY, ['Who borrowed 978-3?'], [result]).sent).toHaveLength(1);
});

test('asks for a value that no prompt gives, and takes one from an earlier prompt', () => {
  expect(play(LIBRARY, ['What is overdue?'], [])).toEqual({ sent: [], reply: 'Which branch do you mean?' });
  expect(play(LIBRARY, ['What is overdue?', 'I work at north.'], []).sent[0]?.url).toContain('branch=north');
});

test('posts the body of a fenced request', () => {
  const skill = 'To count seats in a room:\n\n```\nPOST $ROOMS_URL\n{"query":"{ room(no: {number}) { seats } }"}\n```';
  const { sent, reply } = play(skill, ['Count the seats in room 12'], ['HTTP 200\n{"data":{"room":{"seats":40}}}']);
  expect(sent).toMatchObject([{ url: '$ROOMS_URL', method: 'POST', body: '{"query":"{ room(no: 12) { seats } }"}' }]);
  expect(reply).toContain('seats: 40');
});
