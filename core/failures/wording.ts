import type { Category } from '@/core/clients/failure-patterns';
import { formatCount, plural } from '@/core/format/number';
import type { Cause } from './cause';
import type { SignalGroup } from './signal-groups';

const KINDS: Record<Cause['kind'], string> = {
  provider: 'Provider error',
  tool: 'Failed tool call',
  assertion: 'Failed assertion',
};

const CATEGORIES: Record<Category, string> = {
  test: 'Failed test',
  code: 'Error in the code',
  conflict: 'Git conflict',
  no_match: 'Nothing found',
  slip: 'Wrong call',
  cancelled: 'Cancelled call',
  missing_tool: 'Missing tool or package',
  lock: 'Locked or in use',
  network: 'Network',
  permission: 'Permission',
  service: 'Service unavailable',
  environment: 'Environment',
  timeout: 'Timeout',
  skill_script: "The skill's own script",
  tool: KINDS.tool,
  command: 'Failed command',
};

/** The folders of a deep, absolute path, which would crowd out the reason. */
const LONG_PATH = /(?<=^|[\s'"`])(?:\/[^\s/'"`]+){4,}\//g;

/** A routine group is of many files or lines, so its general wording says more than one example would. */
export function causeTitle({ kind, example, error, routine, category }: Cause): string {
  const isGeneral = (routine || category === 'slip') && !error?.includes('…');
  return (isGeneral ? error : null) ?? example?.replace(LONG_PATH, '…/') ?? `${KINDS[kind]}, with no content kept`;
}

/** Such as "Failed tool call · http_request · skill catalogue". */
export function causeContext({ kind, category, tool, skill }: Cause): string {
  return [category ? CATEGORIES[category] : KINDS[kind], tool, skill && `skill ${skill}`].filter(Boolean).join(' · ');
}

/** Such as "Bash: git push", or a correction's topic with its skill. */
export function signalTitle({ tool, subject, skill }: SignalGroup): string {
  return [tool, subject].filter(Boolean).join(': ') + (skill ? ` · skill ${skill}` : '');
}

/** Such as "3 sessions, 2 people". */
export function reachOf({ sessions, people }: { sessions: number; people: number }): string {
  return (
    plural(sessions, 'session') + (people > 0 ? `, ${formatCount(people)} ${people === 1 ? 'person' : 'people'}` : '')
  );
}
