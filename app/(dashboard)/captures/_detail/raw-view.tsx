import type { ReactNode } from 'react';
import { Labelled } from '@/components/capture/tool-call-view';
import { JsonView } from '@/components/text/json-view';
import type { CaptureRecord } from '@/core/capture/record';

export function RawView({ record }: { record: CaptureRecord }): ReactNode {
  const { request, response, messages, calls, ...rest } = record;
  const parts = { Request: request, Response: response, Messages: messages, Calls: calls, 'Other fields': rest };
  return (
    <div className="flex flex-col gap-3">
      <p className="text-muted">As it was stored, with recognisable secrets masked.</p>
      {Object.entries(parts).map(
        ([label, value]) =>
          value !== undefined && (
            <Labelled key={label} label={label}>
              <JsonView value={value} />
            </Labelled>
          ),
      )}
    </div>
  );
}
