import type { ReactNode } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { known, sum } from '@/core/arithmetic';
import { formatUsd } from '@/core/format/money';
import { formatCompact, plural } from '@/core/format/number';
import { skillHref } from '@/core/links';
import { searchList } from '@/core/search-list';
import { trafficName } from '@/core/skills/loads';
import { isNeverLoaded, LISTING_DAYS, LOADS_EXAMINED, type SkillUsage } from '@/core/skills/usage';
import type { SkillSummary } from '@/core/skills/views';
import { TrafficTable } from './traffic-table';

const NAMED = 5;

export async function NeverLoadedNotice({ usage }: { usage: Promise<SkillUsage[]> }): Promise<ReactNode> {
  const idle = (await usage).filter(isNeverLoaded);
  if (idle.length === 0) return null;
  const names = idle.slice(0, NAMED).map(({ name }) => name);
  const costs = known(idle.map(({ listed }) => listed?.cost_usd ?? null));
  return (
    <Notice tone="warn" title={`${plural(idle.length, 'skill is', 'skills are')} listed and never loaded`}>
      Listing {names.join(', ')}
      {idle.length > NAMED && ` and ${idle.length - NAMED} more`} took about{' '}
      {formatCompact(sum(idle.map(({ listed }) => listed?.tokens ?? 0)))} tokens (
      {formatUsd(costs.length > 0 ? sum(costs) : null)}) in the latest {LISTING_DAYS} days of traffic.{' '}
      <TextLink href="/skills?traffic_sort=loads#traffic">See each</TextLink>
    </Notice>
  );
}

interface TrafficCardProps {
  usage: Promise<SkillUsage[]>;
  library: SkillSummary[];
  search: string | null;
}

export async function TrafficCard({ usage, library, search }: TrafficCardProps): Promise<ReactNode> {
  const found = searchList(await usage, search, ({ name }) => name);
  if (found.length === 0) return null;
  const stored = new Map(library.map((skill) => [trafficName(skill.name), skill]));
  const rows = found.map((row) => {
    const skill = stored.get(row.name);
    const href = skill ? skillHref(skill) : row.loaded && capturesHref({ skill: row.name });
    return { ...row, in_library: skill !== undefined, href };
  });
  const description = `Failures and cost cover a load and the calls up to its answer, over the last ${LOADS_EXAMINED} loads. Listings are estimates for the latest ${LISTING_DAYS} days.`;
  return (
    <Card title="In real traffic" description={description} flush>
      <div id="traffic" className="scroll-mt-32">
        <TrafficTable rows={rows.sort((a, b) => +b.in_library - +a.in_library)} />
      </div>
    </Card>
  );
}
