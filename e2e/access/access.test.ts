import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LOCAL_ACTOR, type Role, type TeamRole } from '@/core/access/actor';
import { createKey, revokeKey } from '@/services/access/keys';
import { startSession } from '@/services/access/sessions';
import { useTestDatabase } from '@/testing/database';
import { startMockProvider } from '@/testing/mock-provider';
import { cookieOf, signedInPerson } from '@/testing/people';
import { type RunningCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { builtActions, call, fillPath, type Outcome } from './call';
import { holdingsOf } from './holdings';
import { type Input, type Need, RULES, type Rule } from './rules';
import { type SeededTeam, seedTeam } from './seeded-team';

interface Caller {
  name: string;
  headers: Record<string, string>;
  may: Need[];
  /** Null for a server admin, and for whoever is nobody. */
  team: SeededTeam | null;
  person?: string;
  /** What they may do in a third team, which holds nothing. */
  elsewhere?: Need[];
}

/** Written out here, and not taken from the code under test. */
const NEEDS: Record<TeamRole | 'ingest' | 'server', Need[]> = {
  ingest: ['anyone', 'signed in', 'ingest'],
  viewer: ['anyone', 'signed in', 'read'],
  member: ['anyone', 'signed in', 'ingest', 'read', 'change'],
  admin: ['anyone', 'signed in', 'ingest', 'read', 'change', 'administer'],
  server: ['anyone', 'signed in', 'ingest', 'read', 'change', 'administer', 'server'],
};

/** These show no secret of a seeded team's, so a leak in them could show only as a number. */
const FIGURES_ONLY = [
  'GET /api/v1/sessions/stats',
  'GET /api/v1/costs/forecast',
  'GET /api/v1/costs/what-if',
  'GET /api/v1/context/findings',
  'GET /api/v1/budgets',
  'page /connectors',
];

// It calls the built dashboard, which `npm test` makes first.
describe.runIf(process.env.SKILLGAUGE_TEST_BUILT)('access', () => {
  const database = useTestDatabase();
  const callers: Caller[] = [];
  const shown = new Set<string>();
  let [ours, theirs]: SeededTeam[] = [];
  let server: RunningCli;
  let url: string;

  async function addKey(name: string, team: SeededTeam, role: Role) {
    const { key } = await createKey(LOCAL_ACTOR, { team: team.name, role });
    const rights = role === 'admin' ? { may: NEEDS.server, team: null } : { may: NEEDS[role], team };
    callers.push({ name, headers: { authorization: `Bearer ${key}` }, ...rights });
  }

  async function addPerson(name: string, team: SeededTeam | null, role: TeamRole) {
    const { cookie, id } = await signedInPerson(team ? { roles: { [team.name]: role } } : { admin: true });
    callers.push({ name, headers: { cookie }, may: NEEDS[team ? role : 'server'], team, person: id });
  }

  beforeAll(async () => {
    const provider = await startMockProvider();
    const teams = { alder: { paths: ['alder'] }, birch: { paths: ['birch'] } };
    const cwd = tempFolder({
      'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } }, teams }),
    });
    process.env.SKILLGAUGE_WORKSPACE = cwd;
    // With no worker, nothing changes but by a call.
    server = startCli(['web', '--port', '0'], { cwd, env: { DATABASE_URL: database.url } });
    [ours, theirs] = [await seedTeam('alder', 'aardwolf'), await seedTeam('birch', 'bandicoot')];
    await provider.close();

    const revoked = await createKey(LOCAL_ACTOR, { team: ours.name, role: 'admin' });
    await revokeKey(LOCAL_ACTOR, revoked.id);
    callers.push({ name: 'no key', headers: {}, may: ['anyone'], team: null });
    callers.push({
      name: 'revoked key',
      headers: { authorization: `Bearer ${revoked.key}` },
      may: ['anyone'],
      team: null,
    });
    for (const role of ['ingest', 'viewer', 'member', 'admin'] as const) await addKey(`${role} key`, ours, role);
    for (const role of ['viewer', 'member', 'admin'] as const) await addPerson(`team ${role}`, ours, role);
    await addPerson('server admin', null, 'admin');
    await addKey("another team's key", theirs, 'member');
    await addPerson("another team's admin", theirs, 'admin');
    const { cookie, id } = await signedInPerson({ roles: { [ours.name]: 'viewer', cedar: 'admin' } });
    const name = 'viewer who is an admin elsewhere';
    callers.push({ name, headers: { cookie }, may: NEEDS.viewer, elsewhere: NEEDS.admin, team: ours, person: id });
    [, url = ''] = await server.waitFor(/Dashboard +(\S+)\n/);
  });
  afterAll(() => server.stop());

  function expected(entry: string, { need, own, gives = 'ok' }: Rule, caller: Caller): Outcome[] {
    const takesKeys = /^[A-Z]/.test(entry);
    if (need === 'anyone') return [gives];
    if (!takesKeys && !caller.person) return ['sent to sign in'];
    if (!caller.may.includes('signed in')) return ['unauthenticated'];
    if (!caller.may.includes(need)) return own && caller.elsewhere?.includes(need) ? [gives] : ['refused'];
    if (caller.team !== theirs) return [gives];
    return own ? [gives, 'refused'] : ['refused'];
  }

  async function check(entry: string, rule: Rule, caller: Caller, input: Input) {
    // Signing out uses a session up.
    const headers =
      rule.need === 'anyone' && caller.person
        ? { cookie: cookieOf(await startSession(caller.person)) }
        : caller.headers;
    const { outcome, text } = await call(url, entry, input, headers);
    expect.soft(expected(entry, rule, caller), `${caller.name}: ${text.slice(-400)}`).toContain(outcome);
    if (caller.team === ours && ours.secrets.some((secret) => secret !== ours.name && text.includes(secret)))
      shown.add(entry);
    if (caller.may.includes('server') && outcome === 'ok') return;

    const sent = JSON.stringify(input, (_, value) => (value instanceof FormData ? [...value] : value));
    const hidden = [ours, theirs].flatMap((team) => {
      if (team !== caller.team) return team.secrets;
      const mayRead = caller.may.includes(rule.need === 'administer' ? 'administer' : 'read');
      return mayRead ? [] : team.secrets.filter((secret) => secret !== team.name);
    });
    const leaked = hidden.filter((secret) => text.includes(secret) && !sent.includes(secret));
    expect.soft(leaked, `${caller.name} is shown`).toEqual([]);
  }

  test.for(Object.entries(RULES))('%s', async ([entry, rule]) => {
    const isLetIn = (caller: Caller) =>
      caller.team !== theirs &&
      caller.may.includes(rule.need) &&
      expected(entry, rule, caller)[0] === (rule.gives ?? 'ok');
    const input = await rule.input(ours);
    const isRead = /^(GET|page)/.test(entry);
    const [before] = await holdingsOf([ours]);
    for (const caller of callers.filter((each) => !isLetIn(each))) {
      await check(entry, rule, caller, input);
      if (isRead && rule.own && caller.team === theirs) await check(entry, rule, caller, { ...input, team: ours.name });
    }
    if (!isRead && rule.need !== 'anyone') {
      const admin = callers.find(({ name }) => name === 'server admin')?.headers;
      // Another port of the same host is the same site, so the browser sends the cookie along.
      const forged = await call(url, entry, input, { ...admin, origin: 'http://127.0.0.1:1' });
      expect(forged.text).toContain("Only the dashboard's own pages");
    }
    const [after, bystander] = await holdingsOf([ours, theirs]);
    expect(after).toEqual(before);

    for (const caller of callers.filter(isLetIn))
      await check(entry, rule, caller, isRead ? input : await rule.input(ours));
    // A server admin's list looks at every team, and works out what is due for each.
    if (!isRead) expect(await holdingsOf([theirs])).toEqual([bystander]);
  });

  test("a team's secrets do show to it, so that their absence means something", () => {
    const reads = Object.keys(RULES).filter((entry) => RULES[entry]?.need === 'read');
    expect(reads.filter((entry) => !shown.has(entry) && !FIGURES_ONLY.includes(entry))).toEqual([]);
  });

  test("another team's traffic moves no figure, which no secret would give away", async () => {
    const reads = Object.entries(RULES).filter(([entry]) =>
      /^GET \/api\/v1\/(captures|costs|context|budgets|failures|sessions)/.test(entry),
    );
    const answersTo = (who: string) =>
      Promise.all(
        reads.map(async ([entry, rule]) => {
          const { headers = {} } = callers.find(({ name }) => name === who) ?? {};
          const { body } = await call(url, entry, await rule.input(ours), headers);
          return [entry, body.replace(/"(next_since":"[^"]*|forecast_usd":[^,}]*)/g, '')];
        }),
      ).then(Object.fromEntries);
    const [viewer, admin] = [await answersTo('viewer key'), await answersTo('admin key')];
    await theirs.traffic();
    expect(await answersTo('viewer key')).toEqual(viewer);
    const seenByAdmin = await answersTo('admin key');
    for (const entry of FIGURES_ONLY.filter((each) => each.startsWith('GET')))
      expect(seenByAdmin[entry], entry).not.toEqual(admin[entry]);
  });

  test('the build has no action or method that the source was not found to have', async () => {
    expect([...builtActions().keys()].filter((entry) => !(entry in RULES))).toEqual([]);
    for (const path of new Set(Object.keys(RULES).flatMap((entry) => /^[A-Z]+ (.*)/.exec(entry)?.[1] ?? []))) {
      const allowed = (await fetch(url + fillPath(path, {})[0], { method: 'OPTIONS' })).headers.get('allow') ?? 'none';
      const unruled = allowed.split(', ').filter((method) => !(`${method} ${path}` in RULES));
      expect(['HEAD', 'OPTIONS'], path).toEqual(expect.arrayContaining(unruled));
    }
  });
});
