import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tokenCounter } from '@/core/count-tokens';
import { TICKET_TOOLS } from '@/testing/connectors';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { findOverlaps } from './find-overlaps';
import { findRestMirrors } from './find-rest-mirrors';
import { findSequences } from './find-sequences';
import { measureTools, readToolList } from './tool-list';

const count = await tokenCounter();
const measure = (name: string, file: string) =>
  measureTools(name, readToolList(readFileSync(file, 'utf8'), file), count);
const desk = measure('desk', TICKET_TOOLS);
const sessions = (...walks: string[]) =>
  walks.map((walk, id) => walk.split(' ').map((name) => ({ name, capture_id: `${id}` })));

test('a list is read with or without its envelope, and a wrong one is explained', () => {
  const tool = { name: 'a', description: 'B', input_schema: { type: 'object' } };
  const forms = [
    [tool],
    { result: { tools: [tool] } },
    { tools: [{ function: { ...tool, input_schema: undefined, parameters: tool.input_schema } }] },
  ];
  for (const form of forms) expect(readToolList(JSON.stringify(form), 'f')).toEqual([tool]);
  expect(() => readToolList('{"tools": [{}]}', 'f')).toThrow('f: tools[0].name');
  expect(() => readToolList('{\n"tools": [', 'f')).toThrow('f:2: not valid JSON');
  expect(() => readToolList('{"mcpServers": {}}', 'f')).toThrow('mcp import');
});

test('descriptions that say the same overlap, and those that share a word do not', () => {
  expect(findOverlaps([desk]).map(({ a, b }) => [a.tool, b.tool].sort())).toEqual([
    ['find_customer', 'lookup_contact'],
  ]);
});

test('three operations on one resource mirror REST, and two do not', () => {
  expect(findRestMirrors([desk])).toMatchObject([
    { resource: 'ticket', tools: ['get_ticket', 'list_tickets', 'update_ticket'] },
  ]);
  expect(findRestMirrors([{ ...desk, tools: desk.tools.filter(({ name }) => name !== 'get_ticket') }])).toEqual([]);
});

test("a sequence is found under each client's names, without its parts", () => {
  const found = findSequences(
    [desk],
    sessions(
      'list_tickets get_ticket get_ticket update_ticket',
      'Bash mcp__a__list_tickets mcp__a__get_ticket mcp__a__update_ticket',
      'mcp_my_desk_list_tickets mcp_my_desk_get_ticket mcp_my_desk_update_ticket',
    ),
  );
  expect(found).toEqual([
    { tools: ['list_tickets', 'get_ticket', 'update_ticket'], count: 3, sessions: 3, capture_id: '2' },
  ]);
});

test('calls that meet in one session, by chance or around another call are no sequence', () => {
  const thrice = (walk: string) => sessions(walk, walk, walk);
  expect(findSequences([desk], sessions('get_ticket refund_order '.repeat(5).trim()))).toEqual([]);
  expect(findSequences([desk], thrice('get_ticket Bash get_ticket Bash get_ticket refund_order'))).toEqual([]);
  expect(findSequences([desk], thrice('get_ticket Bash refund_order'))).toEqual([]);
});

describeCorpus('real tool lists', () => {
  const table = readFileSync(corpusPath('mcp', 'README.md'), 'utf8');
  const rows = [...table.matchAll(/^\| (\S+)\.json .*\| (\d+) \| (\S+) (\d+) \|$/gm)];
  const real = (name: string) => measure(name, corpusPath('mcp', `${name}.json`));

  test('are counted within 2% of the published figures', () => {
    expect(rows).toHaveLength(9);
    for (const [, name = '', slim, largest, tokens] of rows) {
      const { tools, tokens: total } = real(name);
      expect(Math.abs(total / Number(slim) - 1)).toBeLessThan(0.02);
      expect(tools[0]?.name).toBe(largest);
      expect(Math.abs((tools[0]?.tokens ?? 0) / Number(tokens) - 1)).toBeLessThan(0.02);
    }
  });

  test('overlap where two tools do one job, and not for shared boilerplate or a different verb', () => {
    const pairs = findOverlaps(['filesystem', 'notion'].map(real)).map(({ a, b }) => [a.tool, b.tool].sort().join(' '));
    expect(pairs).toContain('list_directory list_directory_with_sizes');
    expect(pairs).not.toContain('API-retrieve-a-comment API-retrieve-a-page');
    expect(pairs).not.toContain('API-delete-a-block API-update-a-block');
  });

  test('mirror REST where they were generated from it, and not where they drive a browser', () => {
    expect(findRestMirrors([real('notion')]).map(({ resource }) => resource)).toEqual(
      expect.arrayContaining(['page', 'block']),
    );
    expect(findRestMirrors(['playwright', 'filesystem', 'context7'].map(real))).toEqual([]);
  });
});
