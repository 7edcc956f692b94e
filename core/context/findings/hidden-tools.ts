import { sum } from '@/core/arithmetic';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { type CallCosts, charge, findingOf, type Traffic } from './call-costs';
import type { ChargedFinding } from './charges';

/** Its cost is that of the prompts of the trials that failed for want of it. */
export function findHiddenTools(trials: Traffic): ChargedFinding[] {
  const misses = trials.calls.flatMap((call) => call.hidden.map((tool) => ({ call, tool })));
  return [...groupBy(misses, ({ tool }) => tool.name)].flatMap(([name, own]) => {
    const costs: CallCosts = new Map();
    for (const { call } of own) {
      const whole = sum(Object.values(call.kinds)) - call.unseen;
      charge(costs, call, 0, whole / (call.scale || 1));
    }
    const server = own[0]?.tool.server;
    const failed = plural(new Set(own.map(({ call }) => call.capture)).size, 'benchmark trial');
    const summary = `${failed} needed this tool and failed: ${server} is deferred, and no search brought the tool up. The cost is that of their prompts.`;
    const next_step = `Set “load: eager” on ${server}, or name the tool in the skill so that the model searches for it.`;
    return findingOf(trials, name, costs, { kind: 'hidden_tools', name, summary, next_step });
  });
}
