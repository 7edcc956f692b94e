import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';

export function SampleNotice(): ReactNode {
  return (
    <p role="note" className="flex gap-2 border-b border-warn/20 bg-warn-soft px-4 py-1.5 text-xs/5 text-warn lg:px-8">
      <FlaskConical className="mt-0.75 size-3.5" />
      <span>
        <strong className="font-semibold">Sample data.</strong> A simulated model produced everything here, so its
        scores and costs say nothing about real models.
      </span>
    </p>
  );
}
