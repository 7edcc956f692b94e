import { chatRecord } from '@/testing/chat-records';
import type { Outcome } from './call';
import type { SeededTeam } from './seeded-team';

/** `signed in` is any key or person; `server` is a server admin. The rest are permissions in a team. */
export type Need = 'anyone' | 'signed in' | 'ingest' | 'read' | 'change' | 'administer' | 'server';

/** A route's or page's `[segments]` with its query or JSON body, or an action's arguments. */
export type Input = Record<string, unknown> | unknown[];

export interface Rule {
  need: Need;
  input(team: SeededTeam): Input | Promise<Input>;
  /** It names nothing of one team's, so another team may be answered too, with its own things. */
  own?: boolean;
  /** What those who are let in get, if not `ok`. */
  gives?: Outcome;
}

const aimed = (need: Need, input: Rule['input'], gives?: Outcome): Rule => ({ need, input, gives });
const own = (need: Need, input: Rule['input'] = () => [], gives?: Outcome): Rule => ({ need, input, gives, own: true });

const withId = async (id: string | Promise<string>): Promise<Input> => ({ id: await id });
const form = (fields: Record<string, string>): FormData => {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.set(name, value);
  return data;
};
const wrongLink = own('anyone', () => [{}, form({ token: 'wrong' })], 'refused');
const unknownPaths = ['/api/[[...unknown]]', '/v1/[[...unknown]]'].flatMap((path) =>
  ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map((method) => [
    `${method} ${path}`,
    own('signed in', () => [], 'refused'),
  ]),
);

/** Who may use each route, page and server action, and a call of it that works. `t` is the team that is aimed at. */
// biome-ignore format: one rule a line
export const RULES: Record<string, Rule> = {
  ...Object.fromEntries(unknownPaths),
  'GET /api/health': own('anyone'),
  'GET /metrics': own('server'),
  'GET /sign-in/link': own('anyone', () => ({ token: 'wrong' }), 'sent to sign in'),
  'POST /sign-in/link': own('anyone', () => ({ query: { token: 'wrong' } }), 'sent to sign in'),
  'POST /sign-out': own('anyone', () => [], 'sent to sign in'),
  'GET /session': own('anyone'),
  'GET /api/v1/me': own('signed in'),
  'GET /api/v1/openapi.json': own('signed in'),
  'GET /api/v1/audit': own('administer'),
  'POST /api/v1/gateways': own('ingest', () => ({ reports: [] })),
  'POST /v1/traces': aimed('ingest', (t) => ({ query: { team: t.name }, resourceSpans: [] })),
  'POST /api/v1/captures': aimed('ingest', (t) => ({ query: { team: t.name }, ...chatRecord({ id: t.unique() }) })),
  'GET /api/v1/captures': own('read', () => ({ q: 'question' })),
  'GET /api/v1/captures/counts': own('read'),
  'GET /api/v1/captures/tail': own('read', (t) => t.arrivals()),
  'GET /api/v1/captures/[id]': aimed('read', (t) => withId(t.capture)),
  'GET /api/v1/captures/[id]/work': aimed('read', (t) => withId(t.capture)),
  'GET /api/v1/captures/[id]/file': aimed('read', (t) => ({ id: t.capture, path: 'out.txt' })),
  'POST /api/v1/captures/[id]/annotations': aimed('change', (t) => ({ id: t.capture, note: 'Seen' })),
  'GET /api/v1/costs': own('read', () => ({ group_by: 'team,project,user' })),
  'GET /api/v1/costs/csv': own('read', () => ({ group_by: 'team,project' })),
  'GET /api/v1/costs/summary': own('read', () => ({ group_by: 'project' })),
  'GET /api/v1/costs/forecast': own('read'),
  'GET /api/v1/costs/sessions': own('read'),
  'GET /api/v1/costs/what-if': own('read', () => ({ on: 'gpt-5' })),
  'GET /api/v1/context/findings': own('read'),
  'GET /api/v1/context/session': aimed('read', (t) => ({ session: t.session })),
  'GET /api/v1/budgets': own('read'),
  'POST /api/v1/budgets': aimed('administer', (t) => ({ team: t.name, monthly_usd: 7 })),
  'DELETE /api/v1/budgets/[team]': aimed('administer', async (t) => ({ team: await t.budget() })),
  'POST /api/v1/deletions': aimed('administer', (t) => ({ kind: 'capture', target: t.capture })),
  'GET /api/v1/retention': own('administer'),
  'POST /api/v1/retention': aimed('administer', (t) => ({ team: t.name, days: 3650, confirm: true })),
  'GET /api/v1/alerts': own('read'),
  'POST /api/v1/alerts/[id]/dismiss': aimed('change', (t) => withId(t.alert())),
  'GET /api/v1/failures': own('read'),
  'POST /api/v1/failures/[id]/fix': aimed('change', (t) => withId(t.failure)),
  'GET /api/v1/runs': own('read'),
  'POST /api/v1/runs': aimed('change', (t) => ({ benchmark: t.file, against: t.runs.baseline })),
  'POST /api/v1/runs/reports': aimed('change', (t) => t.report()),
  'GET /api/v1/runs/[id]': aimed('read', (t) => withId(t.run)),
  'POST /api/v1/runs/[id]/cancel': aimed('change', (t) => withId(t.queuedRun())),
  'GET /api/v1/comparison': aimed('read', (t) => t.runs),
  'GET /api/v1/proposals': own('read'),
  'POST /api/v1/proposals': aimed('change', (t) => ({ run: t.run })),
  'GET /api/v1/proposals/[id]': aimed('read', (t) => withId(t.proposal())),
  'GET /api/v1/proposals/[id]/patch': aimed('read', (t) => withId(t.proposal())),
  'POST /api/v1/proposals/[id]/approve': aimed('change', (t) => withId(t.proposal())),
  'POST /api/v1/proposals/[id]/reject': aimed('change', (t) => withId(t.proposal())),
  'POST /api/v1/proposals/[id]/cancel': aimed('change', (t) => withId(t.proposal('preparing'))),
  'POST /api/v1/proposals/[id]/rebase': aimed('change', (t) => withId(t.proposal('stale'))),
  'POST /api/v1/proposals/[id]/retest': aimed('change', (t) => withId(t.proposal())),
  'GET /api/v1/loops': own('read'),
  'POST /api/v1/loops': aimed('change', (t) => ({ benchmark: t.file })),
  'GET /api/v1/loops/[id]': aimed('read', (t) => withId(t.loop())),
  'POST /api/v1/loops/[id]/cancel': aimed('change', (t) => withId(t.loop())),
  'POST /api/v1/loops/[id]/resume': aimed('change', (t) => withId(t.loop())),

  'page /sign-in': own('anyone'),
  'page /join': own('anyone', () => ({ token: 'wrong' })),
  'page /reset': own('anyone', () => ({ token: 'wrong' })),
  'page /no-team': own('signed in'),
  'page /': own('read'),
  'page /alerts': own('read'),
  'page /captures': own('read'),
  'page /captures/[id]': aimed('read', (t) => withId(t.capture)),
  'page /captures/session': aimed('read', (t) => ({ session: t.session })),
  'page /failures': own('read'),
  'page /costs': own('read'),
  'page /context': own('read'),
  'page /context/session': aimed('read', (t) => ({ session: t.session })),
  'page /connectors': own('read'),
  'page /skills': own('read'),
  'page /skills/[name]': aimed('read', (t) => ({ name: t.skill, team: t.name })),
  'page /routing': own('read', (t) => ({ benchmark: t.benchmark })),
  'page /benchmarks': own('read'),
  'page /benchmarks/[id]': aimed('read', (t) => withId(t.benchmark)),
  'page /runs/[id]': aimed('read', (t) => withId(t.run)),
  'page /compare': aimed('read', (t) => t.runs),
  'page /proposals': own('read'),
  'page /proposals/[id]': aimed('read', (t) => withId(t.proposal())),
  'page /proposals/[id]/edit': aimed('change', (t) => withId(t.proposal())),
  'page /loops': own('read'),
  'page /loops/[id]': aimed('read', (t) => withId(t.loop())),
  'page /settings': own('read'),
  'page /settings/account': own('signed in'),
  'page /settings/people': own('administer'),
  'page /settings/keys': own('administer'),
  'page /settings/audit': own('administer'),
  'page /settings/data': own('administer'),
  'page /settings/system': own('server'),

  'action _entry signIn': own('anyone', (t) => [{}, form({ email: `${t.unique()}@example.com` })], 'invalid'),
  'action _entry join': wrongLink,
  'action _entry choosePassword': wrongLink,
  'action _shell resumeRestoredWork': own('change'),
  'action alerts dismiss': aimed('change', async (t) => [await t.alert()]),
  'action captures annotate': aimed('change', (t) => [t.capture, 'Seen']),
  'action captures offer': aimed('change', (t) => [t.capture]),
  'action captures preview': aimed('change', (t) => [t.capture, { path: t.file }]),
  'action captures add': aimed('change', (t) => t.addition()),
  'action costs saveBudget': aimed('administer', (t) => [form({ team: t.name, monthly_usd: '9' })]),
  'action costs deleteBudget': aimed('administer', async (t) => [await t.budget()]),
  'action connectors checkNow': own('server'),
  'action routing routePrompt': aimed('read', (t) => [{ benchmark: t.benchmark }, 'default', 'A question']),
  'action routing startCheck': aimed('change', (t) => [t.file, t.name, false]),
  'action routing priceCheck': aimed('change', (t) => [t.benchmark]),
  'action benchmarks priceSchedule': aimed('change', (t) => [t.benchmark, { cron: '0 3 * * *' }]),
  'action benchmarks pinRun': aimed('change', (t) => [t.run]),
  'action benchmarks acceptLevel': aimed('change', (t) => [t.run]),
  'action benchmarks unpinRun': aimed('change', (t) => [t.benchmark]),
  'action benchmarks saveSchedule': aimed('change', (t) => [t.benchmark, { cron: '0 3 * * *' }]),
  'action runs startRun': aimed('change', (t) => [{ benchmark: t.file }]),
  'action runs priceRun': aimed('change', (t) => [{ benchmark: t.file }]),
  'action runs priceResume': aimed('change', (t) => [t.run]),
  'action runs pricePairAgain': aimed('change', (t) => [t.runs, {}]),
  'action runs priceVersionRun': aimed('change', (t) => [t.run]),
  'action runs priceConfirmation': aimed('change', (t) => [t.runs]),
  'action runs stopRun': aimed('change', async (t) => [await t.queuedRun()]),
  'action runs resumeRun': aimed('change', (t) => [t.run, { max_cost_usd: 5 }]),
  'action runs runPairAgain': aimed('change', (t) => [t.runs, {}]),
  'action runs runVersion': aimed('change', (t) => [t.run, t.version]),
  'action runs confirmFlips': aimed('change', (t) => [t.runs]),
  'action loops startLoop': aimed('change', (t) => [{ benchmark: t.file }]),
  'action loops priceLoop': aimed('change', (t) => [{ benchmark: t.file }]),
  'action loops priceResume': aimed('change', async (t) => [await t.loop()]),
  'action loops cancel': aimed('change', async (t) => [await t.loop()]),
  'action loops resume': aimed('change', async (t) => [await t.loop()]),
  'action proposals suggestFix': aimed('change', (t) => [{ run: t.run }]),
  'action proposals proposeWording': aimed('change', (t) => [{ team: t.name, skill: t.skill, rival: 'x', description: t.unique() }]),
  'action proposals priceFix': aimed('change', (t) => [{ run: t.run }]),
  'action proposals priceWording': aimed('change', (t) => [{ team: t.name, skill: t.skill, rival: 'x' }]),
  'action proposals priceAgain': aimed('change', async (t) => [await t.proposal(), true]),
  'action proposals askAnew': aimed('change', async (t) => [await t.proposal()]),
  'action proposals retest': aimed('change', async (t) => [await t.proposal('stale')]),
  'action proposals testEdited': aimed('change', (t) => t.edit()),
  'action proposals approve': aimed('change', async (t) => [await t.proposal()]),
  'action proposals reject': aimed('change', async (t) => [await t.proposal(), 'No']),
  'action proposals cancel': aimed('change', async (t) => [await t.proposal('preparing')]),
  'action proposals restore': aimed('change', (t) => [t.skill, t.name, 1]),
  'action skills setRemoved': aimed('change', (t) => [t.skill, t.name, false]),
  'action settings savePrice': own('server', () => ['a-model', { input: 1, output: 1 }]),
  'action settings reprice': own('server', () => [{ model: 'a-model' }]),
  'action settings deletePrice': own('server', async (t) => [await t.price()]),
  'action settings keepContent': aimed('administer', (t) => [t.name, true]),
  'action settings addKey': aimed('administer', (t) => [t.name, 'viewer', 'New']),
  'action settings deleteKey': aimed('administer', async (t) => [await t.key()]),
  'action settings/account editProfile': own('signed in', () => [{ name: 'Someone' }]),
  'action settings/account replacePassword': own('signed in', () => [{}], 'invalid'),
  'action settings/account setCredentials': own('signed in', () => [{}], 'invalid'),
  'action settings/people invitePerson': aimed('administer', (t) => [t.newcomer()]),
  'action settings/people revokeInvitation': aimed('administer', async (t) => [await t.invitation()]),
  'action settings/people saveRoles': aimed('administer', async (t) => [await t.person(), { teams: [{ team: t.name, role: 'member' }] }]),
  'action settings/people makeResetLink': aimed('administer', async (t) => [await t.person()]),
  'action settings/people removeAccount': aimed('administer', async (t) => [await t.person()]),
  'action settings/data saveRetention': aimed('administer', (t) => [{ team: t.name, days: 'off', confirm: true }]),
  'action settings/data deleteData': aimed('administer', (t) => [{ kind: 'session', target: t.session, team: t.name }]),
  'action settings/system dismissLostCalls': own('server'),
};
