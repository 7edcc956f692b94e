import type { JsonObject } from '@/core/json';
import {
  CATEGORIES,
  MONTHS,
  ORDER_STATUSES,
  orders,
  products,
  returns,
  SLOW_CARRIER,
  STOCK_LEVELS,
  shipments,
  stock,
  WAREHOUSES,
} from './data';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Refuses a name that the API does not know, and lists those that it does. */
function requireKnown(kind: string, name: string, valid: readonly string[]): void {
  if (valid.includes(name)) return;
  throw new ApiError(400, `unknown_${kind}`, `Unknown ${kind} '${name}'. Valid: ${valid.join(', ')}.`);
}

const PAGE_SIZE = 8;

function acceptParameters(query: URLSearchParams, valid: string[]): void {
  for (const name of query.keys()) requireKnown('parameter', name, valid);
}

/** The record whose keys have these values, cut down to `?fields=`. */
function oneRecord(records: JsonObject[], keys: Record<string, string>, query: URLSearchParams): JsonObject {
  const wanted = Object.entries(keys);
  const record = records.find((candidate) => wanted.every(([key, value]) => candidate[key] === value));
  if (!record) {
    throw new ApiError(404, 'not_found', `Nothing has ${wanted.map((pair) => pair.join(' ')).join(' and ')}.`);
  }
  return withFields(record, query);
}

/** One page of the records that pass the query. `filters` gives the values that each filter may take. */
function pageOfRecords(records: JsonObject[], filters: Record<string, string[]>, query: URLSearchParams): JsonObject {
  acceptParameters(query, [...Object.keys(filters), 'fields', 'cursor']);
  let matching = records;
  for (const [key, values] of Object.entries(filters)) {
    const value = query.get(key)?.toLowerCase();
    if (value === undefined) continue;
    requireKnown(key, value, values);
    matching = matching.filter((record) => record[key] === value);
  }
  const start = offsetOf(query.get('cursor'));
  const end = start + PAGE_SIZE;
  return {
    items: matching.slice(start, end).map((record) => withFields(record, query)),
    total: matching.length,
    next_cursor: end < matching.length ? `c${end}` : null,
  };
}

function offsetOf(cursor: string | null): number {
  if (cursor === null) return 0;
  if (/^c\d+$/.test(cursor)) return Number(cursor.slice(1));
  throw new ApiError(400, 'bad_cursor', 'The cursor must be the next_cursor of an earlier page.');
}

function withFields(record: JsonObject, query: URLSearchParams): JsonObject {
  const fields = query.get('fields')?.split(',');
  if (!fields) return record;
  for (const field of fields) requireKnown('field', field, Object.keys(record));
  return Object.fromEntries(fields.map((field) => [field, record[field]]));
}

type Order = (typeof orders)[number];

const REPORTS: Record<string, (placed: Order[]) => JsonObject> = {
  revenue_by_month: (placed) => ({
    revenue_eur: Math.round(sold(placed).reduce((sum, order) => sum + order.total_eur, 0)),
    orders: sold(placed).length,
  }),
  best_seller_by_month: (placed) => {
    const units = new Map<string, number>();
    for (const { name, quantity } of sold(placed).flatMap((order) => order.lines)) {
      units.set(name, (units.get(name) ?? 0) + quantity);
    }
    const [product, units_sold] = [...units].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
    return { product, units_sold };
  },
  cancellations_by_month: (placed) => ({ cancelled: placed.length - sold(placed).length, placed: placed.length }),
};

function sold(placed: Order[]): Order[] {
  return placed.filter(({ status }) => status !== 'cancelled');
}

function runReport(query: URLSearchParams): JsonObject {
  acceptParameters(query, ['query', 'month']);
  const name = query.get('query') ?? '';
  const month = query.get('month') ?? '';
  requireKnown('query', name, Object.keys(REPORTS));
  requireKnown('month', month, MONTHS);
  return { month, ...REPORTS[name]?.(orders.filter(({ placed_on }) => placed_on.startsWith(month))) };
}

type Route = (query: URLSearchParams, keys: Record<string, string>) => JsonObject;

const ROUTES: Record<string, Route> = {
  '/products': (query) => pageOfRecords(products, { category: CATEGORIES }, query),
  '/products/{sku}': lookUpIn(products),
  '/stock': (query) => pageOfRecords(stock, { warehouse: WAREHOUSES, level: STOCK_LEVELS }, query),
  '/stock/{warehouse}/{sku}': lookUpIn(stock),
  '/orders': (query) => pageOfRecords(orders, { status: ORDER_STATUSES }, query),
  '/orders/{id}': lookUpIn(orders),
  '/orders/{order_id}/return': lookUpIn(returns),
  '/returns/{id}': lookUpIn(returns),
  '/shipments/{tracking_number}': trackShipment,
  '/reports': runReport,
};

export function answerRequest({ pathname, searchParams }: URL): JsonObject {
  for (const [template, route] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(pathname);
    if (match) return route(searchParams, match.groups ?? {});
  }
  throw new ApiError(404, 'unknown_path', `Unknown path '${pathname}'. Valid: ${Object.keys(ROUTES).join(', ')}.`);
}

function lookUpIn(records: JsonObject[]): Route {
  return (query, keys) => {
    acceptParameters(query, ['fields']);
    return oneRecord(records, keys, query);
  };
}

/** The request itself says whether it is a retry. A counter here would let concurrent trials use up each other's failure. */
function trackShipment(query: URLSearchParams, keys: Record<string, string>): JsonObject {
  acceptParameters(query, ['fields', 'attempt']);
  const { carrier } = oneRecord(shipments, keys, new URLSearchParams());
  if (carrier === SLOW_CARRIER && Number(query.get('attempt') ?? 1) < 2) {
    throw new ApiError(503, 'carrier_timeout', 'The carrier did not answer in time. Try again with attempt=2.');
  }
  return oneRecord(shipments, keys, query);
}
