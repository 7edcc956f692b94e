import { expect, test } from 'vitest';
import { clientSetups, connectionFor } from './connection';

const LAPTOP = { dashboard: 'http://localhost:4700', gateway: 'http://127.0.0.1:5000', listensOn: '127.0.0.1' };
const SERVER = 'https://gauge.example.com';

test.each([
  ['the owner on a laptop', {}, 'default', { gateway: 'http://127.0.0.1:5000', label: null, server: null }],
  ['a member of a team there', {}, 'R&D', { label: { team: 'R&D' }, server: LAPTOP.dashboard }],
  ['a team whose name no header holds', {}, '研发 $(id)', { label: 'key', server: LAPTOP.dashboard }],
  ['a container', { listensOn: '0.0.0.0' }, 'default', { gateway: 'http://127.0.0.1:5000', label: 'key' }],
  [
    'a server that listens everywhere',
    { listensOn: '0.0.0.0', dashboard: SERVER },
    'shop',
    { gateway: 'http://gauge.example.com:5000', label: 'key', server: SERVER },
  ],
  ['a gateway with a name', { gateway: `${SERVER}/gw/` }, 'shop', { gateway: `${SERVER}/gw`, label: 'key' }],
  [
    'a proxy in front of the dashboard alone',
    { dashboard: SERVER },
    'shop',
    { gateway: 'http://127.0.0.1:4701', label: null, ownGateway: true },
  ],
])('the way in for %s', (_, differences, team, expected) => {
  expect(connectionFor({ ...LAPTOP, ...differences }, { team, admin: team === 'default' })).toMatchObject({
    ownGateway: false,
    ...expected,
  });
});

test('an invited member of the default team imports through the server too', () => {
  expect(connectionFor(LAPTOP, { team: 'default', admin: false })).toMatchObject({
    label: null,
    server: LAPTOP.dashboard,
  });
});

test("every client's lines carry the key or the team, and neither where none is needed", () => {
  const lines = (label) => clientSetups({ gateway: SERVER, label }).map(({ lines }) => lines.join('\n'));
  for (const text of lines('key')) expect(text).toMatch(/x-skillgauge-key.*SKILLGAUGE_KEY/);
  for (const text of lines({ team: 'shop' })) expect(text).toMatch(/x-skillgauge-team.*shop/);
  for (const text of lines(null)) expect(text).not.toContain('x-skillgauge');
});
