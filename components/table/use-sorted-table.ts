import {
  type ColumnDef,
  createSortedRowModel,
  functionalUpdate,
  type ReactTable,
  type RowData,
  rowSortingFeature,
  type SortingState,
  sortFn_alphanumeric,
  sortFn_basic,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { parseAsString, useQueryState } from 'nuqs';
import { useMemo } from 'react';
import { asObject } from '@/core/json';
import type { Column } from './column';

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });

export interface SortedTableOptions<Row> {
  /** Keep the array stable: declare it at module level or memoise it. */
  columns: readonly Column<Row>[];
  rows: Row[];
  /** By default, its `id`, or else its place. */
  rowId?: (row: Row) => string;
  /** The URL parameter that holds the order; each sortable table on a page needs its own. */
  sortParam?: string;
  /** A column's id, after a minus sign for the largest first. */
  defaultSort?: string;
}

function definitionOf<Row extends RowData>(column: Column<Row>): ColumnDef<typeof features, Row> {
  return {
    id: column.id,
    accessorFn: (row) => column.sortValue?.(row) ?? undefined,
    enableSorting: column.sortValue !== undefined,
    sortFn: column.numeric ? sortFn_basic : sortFn_alphanumeric,
    sortDescFirst: column.numeric ?? false,
    sortUndefined: 'last',
  };
}

/** A table model whose order lives in the URL. */
export function useSortedTable<Row extends RowData>(
  options: SortedTableOptions<Row>,
): ReactTable<typeof features, Row> {
  const { columns, rows, rowId, sortParam = 'sort', defaultSort = '' } = options;
  const [sort, setSort] = useQueryState(sortParam, parseAsString.withDefault(defaultSort));
  const definitions = useMemo(() => columns.map(definitionOf), [columns]);
  const sorting = useMemo((): SortingState => {
    const id = sort.replace(/^-/, '');
    return columns.some((column) => column.id === id) ? [{ id, desc: id !== sort }] : [];
  }, [sort, columns]);

  return useTable({
    features,
    columns: definitions,
    data: rows,
    getRowId: rowId ?? ((row, index) => String(asObject(row).id ?? index)),
    state: { sorting },
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      void setSort(next ? `${next.desc ? '-' : ''}${next.id}` : null);
    },
  });
}
