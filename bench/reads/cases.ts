import { packagePath } from '@/adapters/package-files';
import { OPERATIONS } from '@/app/_server/api/operations';
import { SESSION_SORTS } from '@/core/sessions/queries';
import { findEntries } from '@/e2e/access/find-entries';
import type { Subjects } from './subjects';
import { RARE_WORD } from './traffic';

const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const MONTH = `from=${daysAgo(30)}`;

/** `{name}` stands for one of the subjects. */
const LISTS = [
  '',
  'failing=true',
  'failing=true&routine=false',
  'failing=true&routine=true',
  'cursor={cursor}',
  'project={team}-lab',
  'user={team}-1',
  'user=nobody',
  'project={team}-batch&origin=gateway',
  'model=in-house-7b&failing=true&server=lab',
  'cause={cause}',
  'session={session}',
  'run={run}',
  'skill={skill}',
  'q=ticket',
  'q=stream',
  `q=${RARE_WORD}`,
  'q=zzyzx',
  'q=ticket&user=nobody',
  `from=${daysAgo(80)}&to=${daysAgo(10)}&tz=America/New_York`,
];
const SESSION_FILTERS = [
  '',
  MONTH,
  'user={team}-1',
  'user=nobody',
  'project={team}-code',
  'origin=codex',
  'skill=seed-database',
  'signal=cache_expired',
  'signal=corrected&skill=open-pr',
  'cause={cause}',
  'q={coding_session}',
  'q=voucher',
  'q=ticket',
  'q=zzyzx',
];
const SESSION_LISTS = [
  ...SESSION_FILTERS,
  ...SESSION_SORTS.filter((sort) => sort !== 'time').map((sort) => `sort=${sort}`),
  'signal=declined&sort=cost',
];
const SESSIONS = ['session={session}', 'session={coding_session}'];
const FAILURES = ['routine=true', 'skill=seed-database', 'user={team}-1'];
const queries = (...all: string[]): string[] => all.map((query) => query && `?${query}`);
const PAIR = 'baseline={baseline}&candidate={run}';

/** What follows a route's path, or with a leading slash stands for it. A route that is not here is read as it is. */
const VARIANTS: Record<string, string[]> = {
  '/captures': queries('', 'failing=true', 'user={team}-1', 'q=ticket', 'q=zzyzx', 'cause={cause}', 'cursor={cursor}'),
  '/captures/[id]': ['/captures/{capture}', '/captures/{coding_capture}'],
  // It only redirects to the session's page.
  '/captures/session': [],
  '/sessions': queries(...SESSION_LISTS, 'range=all', 'range=all&sort=cost', 'page=20'),
  '/sessions/view': queries(...SESSIONS, 'session={coding_session}&at={coding_capture}'),
  '/context': queries('', 'range=today', 'range=7d&tz=Asia/Kolkata', 'range=90d'),
  '/context/session': queries(...SESSIONS),
  '/costs': queries('', 'range=all', 'tz=Asia/Kolkata', 'by=user', 'project={team}-app&by=skill', 'on=gemini-2.5-pro'),
  '/failures': queries('', 'range=all&project={team}-app', 'rank=cost', ...FAILURES),
  '/compare': queries(PAIR),
  '/routing': queries('', 'benchmark={benchmark}'),
  '/benchmarks/[id]': ['/benchmarks/{benchmark}'],
  '/runs/[id]': ['/runs/{run}'],
  '/skills/[name]': ['/skills/{skill}?team={team}', '/skills/seed-database?team={team}'],
  '/proposals/[id]': ['/proposals/{proposal}'],
  '/proposals/[id]/edit': ['/proposals/{proposal}/edit'],
  '/loops/[id]': ['/loops/{loop}'],
  '/api/v1/captures': queries(...LISTS),
  '/api/v1/captures/counts': queries(...LISTS.filter((query) => !query.startsWith('cursor'))),
  '/api/v1/captures/[id]': ['/api/v1/captures/{capture}', '/api/v1/captures/{coding_capture}'],
  '/api/v1/captures/[id]/work': ['/api/v1/captures/{capture}/work'],
  // No generated capture has files. A download reads what the line above does.
  '/api/v1/captures/[id]/file': [],
  '/api/v1/costs': queries(
    '',
    'group_by=team,model,day',
    `group_by=day&${MONTH}&tz=America/New_York`,
    'group_by=user',
    'group_by=user,skill',
  ),
  '/api/v1/costs/csv': queries(`group_by=day,team,model&${MONTH}`),
  '/api/v1/costs/summary': queries(`group_by=team&${MONTH}`),
  '/api/v1/costs/sessions': queries('', MONTH, 'model=in-house-7b'),
  '/api/v1/costs/what-if': queries(`on=gemini-2.5-pro&${MONTH}`),
  '/api/v1/failures': queries('', MONTH, 'routine=false', 'sort=count', ...FAILURES),
  '/api/v1/sessions': queries(...SESSION_LISTS, 'cursor=1000'),
  '/api/v1/sessions/stats': queries(...SESSION_FILTERS),
  '/api/v1/sessions/[id]': ['/api/v1/sessions/{session}', '/api/v1/sessions/{coding_session}'],
  '/api/v1/turns/calls': queries(...SESSIONS.map((query) => `${query}&turn=1`), 'session={session}'),
  '/api/v1/drafts/[id]': ['/api/v1/drafts/{draft}'],
  '/api/v1/reviews/[id]': ['/api/v1/reviews/{review}'],
  '/api/v1/context/session': queries(...SESSIONS),
  '/api/v1/comparison': queries(PAIR),
  '/api/v1/runs/[id]': ['/api/v1/runs/{run}'],
  '/api/v1/proposals/[id]': ['/api/v1/proposals/{proposal}'],
  '/api/v1/proposals/[id]/patch': ['/api/v1/proposals/{proposal}/patch'],
  '/api/v1/loops/[id]': ['/api/v1/loops/{loop}'],
};

/** Every page and GET route in the source. One with a parameter and no variant above fails, and so is not missed. */
export function everyUrl(): string[] {
  const paths = findEntries(packagePath(), OPERATIONS).flatMap(
    (entry) => /^(?:GET|page) (\S+)$/i.exec(entry)?.[1] ?? [],
  );
  return paths
    .filter((path) => !path.includes('[[...'))
    .flatMap((path) => (VARIANTS[path] ?? ['']).map((variant) => (variant.startsWith('/') ? variant : path + variant)));
}

/** What a page asks for once it is in the browser, before its content is all there. */
export function fetchedBy(url: string): string[] {
  const [path = '', query = ''] = url.split('?');
  if (path === '/captures') return [`/api/v1/captures/counts?${query}`];
  if (path === '/sessions/view' && query.includes('&at=')) return [`/api/v1/turns/calls?${query}&turn={coding_turn}`];
  return /^\/captures\/\{\w+\}$/.test(path) ? [`/api/v1${path}`] : [];
}

export const COMMANDS: string[] = [
  'audit',
  'budgets list',
  'captures list --failing',
  'captures show {coding_capture}',
  'compare {baseline} {run}',
  'context',
  'context --session {session}',
  'context --session {coding_session}',
  'costs --by team,model,day',
  'costs --sessions 10',
  'doctor',
  'export --run {run}',
  'failures',
  'failures --all --json',
  'failures --skill seed-database',
  'jeopardy skills/{skill}/benchmark.yaml',
  'keys list',
  'mcp list',
  'prices list',
  'proposals list',
  'proposals show {proposal}',
  'retention list',
  'review --estimate --model mock/small',
  'runs list',
  'runs show {run}',
  'sessions list',
  'sessions list --signal declined --sort cost',
  'sessions list --search voucher',
  'sessions show {session}',
  'sessions show {coding_session}',
  'sessions show {coding_session} --turn 1',
  'sessions stats',
  'sessions stats --skill seed-database',
  'skills diff {skill} v1 v2 --team {team}',
  'skills lint skills',
  'skills list',
  'skills usage',
  'teams list',
  'users list',
];

export function fillIn(template: string, subjects: Subjects): string {
  return template.replace(/\{(\w+)\}/g, (_, name: keyof Subjects) => subjects[name]);
}
