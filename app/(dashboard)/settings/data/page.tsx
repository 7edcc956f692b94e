import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { AdminsOnly } from '@/app/(dashboard)/settings/admins-only';
import { CodeBlock } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { mayAnywhere } from '@/services/authorize';
import { listRetention } from '@/services/erasure/retention';
import { listReviewSchedules } from '@/services/review/schedule-reviews';
import { DeleteCard } from './delete-card';
import { RetentionCard } from './retention-card';
import { ReviewCard } from './review-card';

export default async function DataPage(): Promise<ReactNode> {
  const actor = await requireActor();
  if (!mayAnywhere(actor, 'administer')) {
    return <AdminsOnly>A team’s admins choose how long its content is kept, and can delete captures.</AdminsOnly>;
  }
  const periods = await listRetention(actor);
  return (
    <>
      <RetentionCard periods={periods} />
      <ReviewCard schedules={await listReviewSchedules(actor)} />
      <DeleteCard teams={periods.map(({ team }) => team)} />
      {actor.admin && (
        <Card
          title="Backups"
          description="Run this where the server runs; it need not be stopped. The file holds every team’s data, and “skillgauge restore” reads it into an embedded or an external database."
        >
          <CodeBlock code="skillgauge backup skillgauge.backup" />
        </Card>
      )}
    </>
  );
}
