import type { Cause } from './cause';

const KINDS: Record<Cause['kind'], string> = {
  provider: 'Provider error',
  tool: 'Failed tool call',
  assertion: 'Failed assertion',
};

export function causeTitle({ kind, example }: Cause): string {
  return example ?? `${KINDS[kind]}, with no content kept`;
}

/** Such as "Failed tool call · http_request · skill catalogue". */
export function causeContext({ kind, tool, skill }: Cause): string {
  return [KINDS[kind], tool, skill && `skill ${skill}`].filter(Boolean).join(' · ');
}
