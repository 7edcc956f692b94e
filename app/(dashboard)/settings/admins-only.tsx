import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card, EmptyState } from '@/components/ui/card';

/** For someone who has followed a link to a tab that is hidden from them. */
export function AdminsOnly({ children }: { children: ReactNode }): ReactNode {
  return (
    <Card flush>
      <EmptyState icon={<Lock />} title="This page is for admins">
        {children}
      </EmptyState>
    </Card>
  );
}
