import { isDeepStrictEqual } from 'node:util';
import { commandOf } from '@/core/captures/command';
import type { Step } from '@/core/captures/conversation-steps';
import { isTyped } from '@/core/captures/user-prompts';
import { READ_SKILL } from '@/core/records/tool-names';
import { bothSides, type Sides } from '@/core/runs/sides';

export interface FirstDifference {
  /** How many steps the two have in common first. */
  shared: number;
  /** The index of each side's first step of its own; null for a side that ends there. */
  at: Sides<number | null>;
  /** `result`: the same call was answered differently. Null if they do not differ. */
  by: 'action' | 'result' | null;
}

/**
 * Instructions and skill text are what was changed on purpose, what a client adds holds dates and paths, and reasoning
 * is never worded the same twice.
 */
function isCompared(step: Step): boolean {
  if (step.role === 'user' && step.type === 'text') return isTyped(step);
  return step.role !== 'system' && step.type !== 'reasoning';
}

function actionOf(step: Step): unknown {
  if (step.type !== 'tool_call') return [step.role, step.type, step.text.trim()];
  return [step.call.name, commandOf(step.call)?.line ?? step.call.arguments];
}

function resultOf(step: Step): unknown {
  if (step.type !== 'tool_call') return null;
  const { name, result, error } = step.call;
  const command = commandOf(step.call);
  if (command) return [command.output, command.ending];
  return name === READ_SKILL ? error : [result, error];
}

/** Where two conversations first differ in what was said, called or answered. */
export function findFirstDifference(conversations: Sides<Step[]>): FirstDifference {
  const compared = bothSides((side) => [...conversations[side].entries()].filter(([, step]) => isCompared(step)));
  for (let shared = 0; ; shared++) {
    const at = bothSides((side) => compared[side][shared]?.[0] ?? null);
    const { baseline, candidate } = bothSides((side) => compared[side][shared]?.[1]);
    if (!baseline || !candidate) return { shared, at, by: baseline || candidate ? 'action' : null };
    if (!isDeepStrictEqual(actionOf(baseline), actionOf(candidate))) return { shared, at, by: 'action' };
    if (!isDeepStrictEqual(resultOf(baseline), resultOf(candidate))) return { shared, at, by: 'result' };
  }
}
