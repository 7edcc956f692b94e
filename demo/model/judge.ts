import { asObject, asText, tryParseJson } from '@/core/json';
import type { Conversation, Turn } from './conversation';
import { judgeStep } from './judge-step';
import { wordsOf } from './text';

/** Words that frame a criterion, and that no good reply would repeat. */
const FRAMING = wordsOf('reply response answer agent assistant should must says states mentions names gives includes');

/** A judge's turn, or undefined if no rubric was sent. A reply passes when it has half of the criterion's words. */
export function judge({ prompts: [request = ''] }: Conversation): Turn | undefined {
  const [, asked = '', trial] = /^(.*?)<untrusted_trial>(.*)<\/untrusted_trial>/s.exec(request) ?? [];
  const criteria = [...asked.matchAll(/<criterion>(.*?)<\/criterion>/gs)];
  if (criteria.length === 0 || trial === undefined) return undefined;
  const evidence = asObject(tryParseJson(trial));
  const said = wordsOf(asText(evidence.response) ?? '');
  const verdicts = criteria.map(([, criterion = ''], index) => {
    const ofStep = judgeStep(criterion, evidence);
    if (ofStep) return { criterion: index + 1, ...ofStep };
    const wanted = [...wordsOf(criterion)].filter((word) => !FRAMING.has(word));
    const found = wanted.filter((word) => said.has(word)).length;
    const reason = `Simulated judge: the reply has ${found} of the criterion's ${wanted.length} key words.`;
    return { criterion: index + 1, reason, passed: found > 0 && found * 2 >= wanted.length };
  });
  return { text: JSON.stringify({ verdicts }) };
}
