import type { ReactNode } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { FindingHead } from '@/app/(dashboard)/context/finding-list';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { presetStart } from '@/core/format/time-range';
import { getFindings } from '@/services/context/get-findings';

const PAGE = '/context?range=30d';

export async function TopSavings({ actor }: { actor: Actor }): Promise<ReactNode> {
  const tz = await viewerZone();
  const { items, sampled } = await getFindings(actor, { from: presetStart('30d', tz, Date.now()), tz });
  if (items.length === 0) return null;
  const all = (
    <ButtonLink size="sm" href={PAGE}>
      All findings
    </ButtonLink>
  );
  return (
    <Card
      title="Top savings"
      description={`Estimated from ${sampled ? 'a sample of ' : ''}the last 30 days.`}
      actions={all}
      flush
    >
      <ol className="divide-y">
        {items.slice(0, 3).map((finding) => (
          <li key={finding.id} className="px-4 py-2.5">
            <FindingHead finding={finding}>
              <TextLink href={`${PAGE}#${finding.id}`} className="hover:underline">
                {finding.name}
              </TextLink>
            </FindingHead>
          </li>
        ))}
      </ol>
    </Card>
  );
}
