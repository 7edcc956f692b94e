import { asArray, asObject, asText, type JsonObject, tryParseJson } from '@/core/json';
import { argumentText } from '@/core/tools/match-arguments';

const tokensOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\d_]+/gu));

/**
 * The verdict on a moment's next step, or undefined for any other criterion. A mistake counts as avoided if the step has
 * a word that the recorded one lacked, and that the error, the correction or the repair has. A step that went well
 * counts as kept if the same tool is called, or none again.
 */
export function judgeStep(criterion: string, trial: JsonObject): { passed: boolean; reason: string } | undefined {
  const facts = [...criterion.matchAll(/^([^:\n]+): (".*")$/gm)].map(([, label = '', text = '']) => ({
    label,
    text: asText(tryParseJson(text)) ?? '',
  }));
  const [recorded, ...others] = facts;
  if (!recorded?.label.startsWith('Recorded ')) return undefined;
  const calls = asArray(trial.conversation).map(asObject);
  const step = calls.findLast(({ tool }) => tool !== undefined && tool !== 'read_skill');
  if (others.some(({ label }) => label === 'Known mistake')) {
    const passed = step ? recorded.text.startsWith(`${step.tool} `) : recorded.label === 'Recorded reply';
    return { passed, reason: `Simulated judge: the step is ${passed ? '' : 'not '}of the kind that went well.` };
  }
  const [old, hints] = [tokensOf(recorded.text), tokensOf(others.map(({ text }) => text).join(' '))];
  const taken = step ? argumentText(step.arguments) : recorded.label === 'Recorded reply' ? asText(trial.response) : '';
  const learned = [...tokensOf(taken ?? '')].filter((word) => hints.has(word) && !old.has(word));
  const reason = learned.length > 0 ? `now has "${learned.join('", "')}"` : 'has nothing new of what was called for';
  return { passed: learned.length > 0, reason: `Simulated judge: the step ${reason}.` };
}
