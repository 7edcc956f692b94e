import { sum } from '@/core/arithmetic';
import { CONTEXT_KINDS, type ContextBlock } from '@/core/captures/views';

export type ContextKind = ContextBlock['kind'];
export type KindTokens = Record<ContextKind, number>;

export const KIND_LABELS: Record<ContextKind, string> = {
  system: 'System blocks',
  skill_listing: 'Skill listing',
  skill: 'Loaded skills',
  tool_schema: 'Tool schemas',
  history: 'History',
  tool_result: 'Tool results',
  user: 'User’s text',
  unrecorded: 'Unrecorded',
};

export function tokensOf(sized: readonly { tokens: number }[]): number {
  return sum(sized.map(({ tokens }) => tokens));
}

export function tokensByKind(blocks: readonly Pick<ContextBlock, 'kind' | 'tokens'>[]): KindTokens {
  const totals = Object.fromEntries(CONTEXT_KINDS.map((kind) => [kind, 0])) as KindTokens;
  for (const { kind, tokens } of blocks) totals[kind] += tokens;
  return totals;
}
