import type { ReactNode } from 'react';
import { Labelled } from '@/components/capture/tool-call-view';
import { JsonView } from '@/components/text/json-view';
import { Disclosure } from '@/components/ui/disclosure';
import { unwrap } from '@/core/dialects/wire';
import { asObject } from '@/core/json';
import type { CaptureRecord, ExchangeRecord } from '@/core/records/record';
import { CopyCurl } from './copy-curl';

/** The bodies come out of their wrappers, so that what is copied is what crossed the wire. */
function Bodies({ call }: { call: ExchangeRecord & Pick<CaptureRecord, 'messages'> }): ReactNode {
  const { request, response, messages, ...rest } = call;
  const wrapping = (side: unknown): object => (unwrap(side) === side ? {} : { ...asObject(side), body: undefined });
  const others = Object.entries({ ...wrapping(request), ...wrapping(response), ...rest }).filter(
    ([, value]) => value !== undefined,
  );
  const parts = {
    Request: unwrap(request),
    Response: unwrap(response),
    Messages: messages,
    'Other fields': others.length > 0 ? Object.fromEntries(others) : undefined,
  };
  return Object.entries(parts).map(
    ([label, value]) =>
      value !== undefined && (
        <Labelled key={label} label={label}>
          <JsonView value={value} />
        </Labelled>
      ),
  );
}

export function RawView({ record }: { record: CaptureRecord }): ReactNode {
  const { calls = [], ...own } = record;
  return (
    <div className="flex flex-col gap-3">
      <p className="text-muted">As it was stored, with recognisable secrets masked.</p>
      {calls.map((call, index) => (
        <Disclosure
          key={index}
          defaultOpen={index === calls.length - 1}
          className="rounded-lg border"
          summaryClassName="h-9 px-2.5 font-medium"
          summary={`Call ${index + 1} of ${calls.length}`}
        >
          <div className="flex flex-col gap-3 border-t p-3">
            <div className="flex flex-wrap gap-2">
              <CopyCurl record={record} call={call} />
            </div>
            <Bodies call={call} />
          </div>
        </Disclosure>
      ))}
      <Bodies call={own} />
    </div>
  );
}
