'use client';

import { CircleCheck, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { ModelName } from '@/components/capture/model-name';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/viewer/time';
import { formatUsd } from '@/core/format/money';
import { plural, UNKNOWN } from '@/core/format/number';
import { describeOverridden, modelKey, type NamedPrice } from '@/core/prices/own-prices';
import { describeGap, describeMultipliers, type PriceGap } from '@/core/prices/price-gap';
import type { PriceOverride } from '@/core/prices/price-override';
import type { PriceList } from '@/services/prices/list-prices';
import { deletePrice } from './actions';
import { PriceDialog, type PriceMessage, RATES, RepriceDialog } from './price-dialogs';

/** A model with a price of the user's own, or with captures that have none. */
interface PriceRow {
  model: string | null;
  price?: PriceOverride;
  source?: 'workspace' | 'settings';
  overridden?: NamedPrice[];
  captures?: number;
  gaps?: PriceGap[];
}

type Report = (message: PriceMessage) => void;

const isSameModel = (a: string | null, b: string | null): boolean => (a && modelKey(a)) === (b && modelKey(b));

function RowActions({ row: { model, price, source, gaps }, report }: { row: PriceRow; report: Report }): ReactNode {
  if (model === null) return null;
  const inFile = source === 'workspace';
  const edit = (
    <Button size="sm" aria-label={`${price ? 'Change the' : 'Add a'} price of ${model}`}>
      {price ? 'Change' : 'Add a price'}
    </Button>
  );
  return (
    <span className="-my-1 flex justify-end gap-1 @max-md:my-0 @max-md:flex-col">
      {price && (
        <RepriceDialog
          model={model}
          trigger={
            <Button size="sm" variant="ghost" aria-label={`Reprice the captures of ${model}`}>
              Reprice
            </Button>
          }
          onDone={(text) => report({ text })}
        />
      )}
      {price && !inFile && (
        <FormDialog
          title={`Remove the price of ${model}?`}
          description="Stored captures keep their cost. New ones take the built-in price, or are unpriced."
          trigger={
            <Button size="sm" variant="ghost" aria-label={`Remove the price of ${model}`}>
              Remove
            </Button>
          }
          submit="Remove price"
          danger
          action={() => deletePrice(model)}
          onDone={() => report({ text: `Removed the price of ${model}. Its captures keep their cost.`, model })}
        />
      )}
      {!inFile && <PriceDialog trigger={edit} model={model} price={price} gaps={gaps} onSaved={report} />}
    </span>
  );
}

function Model({ row }: { row: PriceRow }): ReactNode {
  // That the model itself has no price goes without saying.
  const gaps = row.gaps?.filter(({ model, missing }) => missing !== 'model' || !isSameModel(model, row.model)) ?? [];
  const notes = [
    row.price && describeMultipliers(row.price),
    ...(row.overridden ?? []).map(describeOverridden),
    ...gaps.map(describeGap),
  ].filter(Boolean);
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <ModelName model={row.model} />
      {row.source === 'workspace' && <Badge>Set in skillgauge.yaml</Badge>}
      {row.captures !== undefined && <Badge tone="warn">{plural(row.captures, 'unpriced capture')}</Badge>}
      {notes.map((note) => (
        <span key={note} className="w-full text-xs/5 whitespace-normal text-muted wrap-anywhere">
          {note}
        </span>
      ))}
      {row.price && (
        <span className="w-full text-xs/5 text-muted @md:hidden">
          {formatUsd(row.price.input)} in, {formatUsd(row.price.output)} out
        </span>
      )}
    </span>
  );
}

function columnsOf(editable: boolean, report: Report): Column<PriceRow>[] {
  return [
    { id: 'model', header: 'Model', grow: true, cell: (row) => <Model row={row} /> },
    ...RATES.slice(0, 4).map(
      ({ key, label, fallback }): Column<PriceRow> => ({
        id: key,
        header: label,
        numeric: true,
        from: fallback ? 'md' : 'sm',
        cell: ({ price }) =>
          price?.[key] === undefined ? <span className="text-muted">{UNKNOWN}</span> : formatUsd(price[key]),
      }),
    ),
    controlColumn('Actions', (row) => editable && <RowActions row={row} report={report} />),
  ];
}

/** A model with a price of the user's own may still have calls in a tier that the price does not cover. */
function rowsOf({ overrides, unpriced }: PriceList): PriceRow[] {
  const others = unpriced.filter((row) => !overrides.some(({ model }) => isSameModel(model, row.model)));
  return [
    ...overrides.map((row) => ({ ...unpriced.find(({ model }) => isSameModel(model, row.model)), ...row })),
    ...others.sort((a, b) => b.captures - a.captures),
  ];
}

export function Prices({ prices, editable }: { prices: PriceList; editable: boolean }): ReactNode {
  const [message, setMessage] = useState<PriceMessage>();
  const columns = useMemo(() => columnsOf(editable, setMessage), [editable]);
  const rows = useMemo((): PriceRow[] => rowsOf(prices), [prices]);
  const add = <Button icon={<Plus />}>Add a price</Button>;
  return (
    <Card
      title="Prices"
      description={`Well-known models are priced already. ${editable ? 'Your own' : 'A server admin’s'} prices, per million tokens, override those.`}
      actions={editable && <PriceDialog trigger={add} onSaved={setMessage} />}
      flush
    >
      {message && (
        <div className="border-b p-2">
          <Notice
            tone="good"
            action={
              message.model && (
                <RepriceDialog
                  model={message.model}
                  trigger={<Button size="sm">Reprice past captures</Button>}
                  onDone={(text) => setMessage({ text })}
                />
              )
            }
          >
            {message.text}
          </Notice>
        </div>
      )}
      <DataTable
        label="Prices"
        columns={columns}
        rows={rows}
        rowId={(row) => `${row.source}:${row.model}`}
        firstRows={20}
        empty={
          <EmptyState icon={<CircleCheck />} title="Nothing is unpriced">
            A model with no known price will be listed here.
          </EmptyState>
        }
      />
      <p className="border-t px-4 py-2.5 text-xs text-muted wrap-anywhere">
        {prices.table ? (
          <>
            The price table was updated from {prices.table.source}, <Time value={prices.table.updated_at} />.
          </>
        ) : (
          'The price table is the built-in one.'
        )}{' '}
        On the server, <code>skillgauge prices update</code> fetches the current one.
      </p>
    </Card>
  );
}
