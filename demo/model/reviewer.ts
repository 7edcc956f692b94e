import { asArray, asObject, asText, tryParseJson } from '@/core/json';
import type { Conversation, Turn } from './conversation';

const TOPICS: [RegExp, string][] = [
  [/\b(i (said|asked|told you|meant)|not what i)\b/i, 'ignored an instruction'],
  [/\b(you (forgot|missed|skipped|didn.t)|is missing)\b/i, 'left out a step'],
  [/\b(still (fails|failing|broken)|(doesn.t|does not|didn.t) work|you broke)\b/i, 'work does not run'],
  [/\b(undo|revert|should not have|shouldn.t have)\b|\b(don.t|do not|never) (edit|touch|change)\b/i, 'unwanted change'],
  [/^(no|nope)[,.!]|\b(wrong|incorrect|not right|instead|rather than)\b/i, 'wrong approach'],
];

/** Marks a message as a correction if it has one of a few phrases, and blames the last skill that was at work. */
export function markCorrections({ prompts }: Conversation): Turn {
  const lines = (prompts.at(-1) ?? '').split('\n').map((line) => asObject(tryParseJson(line)));
  let skill: unknown;
  const turns = lines.flatMap(({ turn, person, agent }): object[] => {
    if (agent) skill = asArray(asObject(agent).skills).at(-1);
    if (turn === undefined) return [];
    const sentences = (asText(person) ?? '').split(/(?<=[.!?]) /);
    for (const [phrase, topic] of TOPICS) {
      const quote = sentences.find((sentence) => phrase.test(sentence));
      if (quote)
        return [{ turn, correction: true, wrong: `Simulated review, by keywords: ${topic}.`, quote, topic, skill }];
    }
    return [{ turn, correction: false }];
  });
  return { tool: 'mark_corrections', arguments: { turns } };
}
