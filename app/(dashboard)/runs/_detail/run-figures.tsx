import type { ReactNode } from 'react';
import { Stat, Stats } from '@/components/ui/figures';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatRatio, formatScore, formatShare, plural } from '@/core/format/number';
import type { RunListing } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';
import { tokenCapNote } from '@/core/runs/spend';

export function RunFigures({ run }: { run: RunListing }): ReactNode {
  const { score_interval, prompts_passed, prompts_failed, pass_k, tool_schema_tokens, unpriced } = run;
  const { replayed_calls, replayed_verdicts, model_calls } = run;
  const spent = formatUsd(run.spent_usd);
  const byTokens = tokenCapNote(run);
  return (
    <Stats>
      <Stat
        label="Score"
        value={formatScore(run.score)}
        hint={[
          score_interval && `95%: ${score_interval.map(formatScore).join(' to ')}`,
          run.pass_score > 0 && `Needs ${formatScore(run.pass_score)}`,
        ]}
      />
      <Stat
        label="Pass rate"
        value={formatShare(run.pass_rate)}
        hint={[
          `${formatCount(prompts_passed)} of ${plural(prompts_passed + prompts_failed, 'prompt')}`,
          `Needs ${formatShare(run.min_pass_rate)}`,
        ]}
      />
      {pass_k.length > 1 && (
        <Stat
          label={`pass^${pass_k.length}`}
          value={formatRatio(pass_k.at(-1))}
          hint={[`All of ${pass_k.length} trials pass`, `pass^1 is ${formatRatio(pass_k[0])}`]}
        />
      )}
      <Stat
        label={run.usage_estimated ? 'Tokens, estimated' : 'Tokens'}
        value={formatCount(run.total_tokens)}
        hint={
          tool_schema_tokens !== null && [
            `${formatCount(tool_schema_tokens)} in tool schemas`,
            `${formatCount(run.data_tokens)} in data`,
          ]
        }
      />
      <Stat
        label="Tokens per assertion passed"
        value={formatCount(run.tokens_per_assertion_passed)}
        hint={`${formatCount(run.assertions_passed)} passed, ${formatCount(run.assertions_failed)} failed`}
      />
      <Stat
        label={replayed_calls > 0 ? 'Cost, as if live' : 'Cost'}
        value={runCost(run)}
        hint={[
          `For ${plural(run.trials, 'trial')}`,
          unpriced > 0 && `${formatCount(unpriced)} unpriced`,
          run.cost_usd !== null &&
            spent !== runCost(run) &&
            `${spent} ${replayed_calls > 0 ? 'was paid' : 'with the judge and interrupted trials'}`,
          byTokens !== null && `Spending cap: ${byTokens}`,
        ]}
      />
      {replayed_calls + replayed_verdicts > 0 && (
        <Stat
          label="Replayed calls"
          value={formatCount(replayed_calls)}
          hint={[
            `of ${plural(model_calls ?? replayed_calls, 'model call')}`,
            replayed_verdicts > 0 && `and ${formatCount(replayed_verdicts)} to the judge`,
          ]}
        />
      )}
    </Stats>
  );
}
