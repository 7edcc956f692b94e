import type { Asked, MockProvider } from './mock-provider';

export interface GatedModel {
  /** The calls that have not been answered. */
  waiting: Asked[];
  /** The most that ever waited together. */
  peak: number;
  /** Answers the calls that wait now. */
  answer(): void;
  /** Answers those, and every later one at once. */
  open(): void;
}

/** Holds every call to a mock provider until the test lets it through. */
export function gateModel(provider: MockProvider): GatedModel {
  const answers: (() => void)[] = [];
  const gate: GatedModel = {
    waiting: [],
    peak: 0,
    answer() {
      gate.waiting = [];
      for (const answer of answers.splice(0)) answer();
    },
    open() {
      provider.script = () => 'Fine.';
      gate.answer();
    },
  };
  provider.script = (asked) => {
    gate.peak = Math.max(gate.peak, gate.waiting.push(asked));
    return new Promise((resolve) => answers.push(() => resolve('Fine.')));
  };
  return gate;
}
