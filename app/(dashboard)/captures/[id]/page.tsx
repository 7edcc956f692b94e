import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { CurrentCapture } from '@/app/(dashboard)/captures/_detail/capture-loader';
import { CaptureMarks, captureTitle } from '@/components/capture/capture-line';
import { Page } from '@/components/ui/page';
import { excerpt } from '@/core/text';
import { getCapture } from '@/services/captures/get-capture';

export default async function CapturePage({ params }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const capture = await orNotFound(getCapture(actor, (await params).id));
  return (
    <Page
      title={excerpt(captureTitle(capture), 100)}
      badges={<CaptureMarks capture={capture} />}
      parent={{ href: '/captures', label: 'Captures' }}
    >
      <CurrentCapture id={capture.id} failing={capture.failing} />
    </Page>
  );
}
