import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { AutoRefresh } from '@/components/ui/refresh';
import type { Actor } from '@/core/access/actor';
import { isGoing } from '@/core/loops/loop';
import { listLoops } from '@/services/loops/get-loop';
import { LoopTable } from './loop-table';

/** Of one benchmark, or of all. Renders nothing where there has been none. */
export async function RecentLoops({ actor, benchmark }: { actor: Actor; benchmark?: string }): Promise<ReactNode> {
  const loops = await listLoops(actor, { benchmark, limit: 3 });
  if (loops.length === 0) return null;
  return (
    <Card title="Recent loops" more={{ href: '/loops', label: 'All loops' }} flush>
      {!benchmark && loops.some(({ status }) => isGoing(status)) && <AutoRefresh />}
      <LoopTable loops={loops} />
    </Card>
  );
}
