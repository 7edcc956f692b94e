import { stringify } from 'csv-stringify/sync';
import type { CostGroup, CostRow, CostTotal } from '@/core/captures/views';

const FIGURES: (keyof CostTotal)[] = [
  'captures',
  'input_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
  'output_tokens',
  'reasoning_tokens',
  'cost_usd',
  'unpriced',
  'estimated',
];

/**
 * Labels come from captures, so none may run as a formula. They are all quoted, since some spreadsheets split at
 * semicolons, and the byte order mark makes Excel read UTF-8.
 */
export function costsCsv(groups: CostGroup[], rows: CostRow[]): string {
  return stringify(rows, {
    columns: [...groups, ...FIGURES],
    header: true,
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: 'windows',
    bom: true,
  });
}
