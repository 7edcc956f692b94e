import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { PlannedCall } from '@/core/tools/toolbox';
import { kindOfCall } from './call-kind';

export interface CallPolicy {
  refuse(call: PlannedCall): string | null;
  /** Lets through these kinds of call, which the current version made. */
  permit(kinds: readonly string[]): void;
  /** The kinds of call that it has refused so far. */
  refused: Set<string>;
}

/**
 * Nobody has read a candidate yet, so it may only read, or do what the current version did. `allowed` names tools,
 * methods or kinds of call that it may use as well.
 */
export function createCallPolicy(allowed: Benchmark['allow_writes']): CallPolicy {
  const known = new Set<string>();
  const refused = new Set<string>();
  return {
    refused,
    permit(kinds) {
      for (const kind of kinds) known.add(kind);
    },
    refuse(call) {
      if (call.read_only || allowed === true) return null;
      const kind = kindOfCall(call);
      const [method, path] = kind.split(' ');
      const names = [call.name, kind, method, `${method} ${path}`];
      if (known.has(kind) || (allowed || []).some((name) => names.includes(name))) return null;
      refused.add(kind);
      return `${kind} was refused: a skill that nobody has reviewed may not make a new kind of call that changes things.`;
    },
  };
}
