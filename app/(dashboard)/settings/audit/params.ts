import { parseAsString } from 'nuqs/server';
import { rangeParams } from '@/components/filters/range-params';

export const auditParams = {
  ...rangeParams,
  team: parseAsString,
  action: parseAsString,
  q: parseAsString,
  cursor: parseAsString,
};
