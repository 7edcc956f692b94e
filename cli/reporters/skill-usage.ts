import { table } from '@/cli/table';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare, UNKNOWN } from '@/core/format/number';
import { failureRate, isNeverLoaded, type SkillUsage } from '@/core/skills/usage';

export function describeUsage(skills: SkillUsage[]): string {
  if (skills.length === 0) return 'No captured call has listed or loaded a skill yet.';
  const rows = skills.map(({ name, loaded, listed }) => [
    name,
    isNeverLoaded({ name, loaded, listed }) ? 'never loaded' : formatCount(loaded?.loads ?? 0),
    formatShare(failureRate(loaded)),
    loaded ? formatUsd(loaded.cost_per_load_usd) : UNKNOWN,
    formatShare(listed?.share),
    formatCompact(listed?.tokens),
    listed ? formatUsd(listed.cost_usd) : UNKNOWN,
  ]);
  return table(
    ['Skill', 'Loads', 'Failing', 'Cost per load', 'Listed on', 'Tokens on listing', 'Spent on listing'],
    rows,
  );
}
