import type { Conversation, Turn } from '@/demo/model/conversation';
import { editsBetween } from './edits-between';
import { type Evidence, readEvidence } from './evidence';
import { fixOptions } from './fix-options';
import { fixDescription, fixFetching, fixNames, fixPaging, fixRetrying, overBudget } from './fixes';

const MOST_EDITS = 4;

/** A proposer's turn: each kind of fault that the traces show gets its fix. */
export function propose({ system, prompts }: Conversation): Turn {
  const evidence = readEvidence([...prompts, system].join('\n'));
  const { skill, reasons } = evidence ? repair(evidence) : { skill: '', reasons: [] };
  const edits = editsBetween(evidence?.skill ?? '', skill).slice(0, MOST_EDITS);
  const rationale = reasons.join(' ') || 'The traces show no fault that an edit to this skill would fix.';
  return { tool: 'propose_edits', arguments: { rationale, edits } };
}

function repair(evidence: Evidence): { skill: string; reasons: string[] } {
  let { skill } = evidence;
  const reasons: string[] = [];
  for (const diagnose of [fixNames, fixOptions, fixPaging, fixRetrying, fixDescription, fixFetching]) {
    // Saving tokens waits until the answers are right, unless tokens are what failed.
    if (diagnose === fixFetching && reasons.length > 0 && !evidence.traces.some(overBudget)) continue;
    const fix = diagnose({ ...evidence, skill });
    if (!fix) continue;
    skill = fix.skill;
    reasons.push(fix.rationale);
  }
  return { skill, reasons };
}
