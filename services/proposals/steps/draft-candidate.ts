import { checkEdits } from '@/core/proposals/check-candidate';
import type { Refusal, Suggestion } from '@/core/proposals/edits';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillVersion } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import { storableJson, storableText } from '@/core/text';
import { capText } from '@/core/tools/cap-text';
import { recordSkillVersion } from '@/services/skills/record-version';
import { lostBefore, rejectedBefore } from './rejected-edits';
import type { StepContext } from './step-context';

const LONGEST_TEXT = 20_000;
const MOST_KEPT_EDITS = 20;

/** Its texts are masked, cut and fit to store. */
export type Draft = Suggestion & ({ candidate: SkillVersion; refusal: null } | { candidate: null; refusal: string });

/** Checks a proposer's reply, and stores the version that its edits make of `base` unless they are refused. */
export async function draftCandidate(
  context: StepContext,
  base: SkillVersion,
  reply: Suggestion | Refusal,
): Promise<Draft> {
  const { rationale, edits } = 'refusal' in reply ? { rationale: '', edits: [] } : reply;
  const kept = (text: string): string => capText(maskSecrets(text), LONGEST_TEXT);
  const written = storableJson({
    rationale: kept(rationale),
    edits: edits.slice(0, MOST_KEPT_EDITS).map(({ find, replace }) => ({ find: kept(find), replace: kept(replace) })),
  });
  const checked = 'refusal' in reply ? reply : checkEdits(base.text, edits, context.benchmark.prompts);
  if ('refusal' in checked) return { ...written, candidate: null, refusal: storableText(kept(checked.refusal)) };
  const rejection = await rejectedBefore(context.actor, base, checked.text);
  if (rejection !== null) return { ...written, candidate: null, refusal: rejection };
  const options = { team: base.team, candidate: true };
  const candidate = await recordSkillVersion(context.actor, withSkillText(base, checked.text), options);
  const loss = await lostBefore(context.run.id, candidate.id);
  return loss === null ? { ...written, candidate, refusal: null } : { ...written, candidate: null, refusal: loss };
}
