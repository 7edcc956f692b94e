import type { JsonObject } from '@/core/json';
import { ApiError } from './api-error';
import { ORDER_STATUSES, orders } from './data/orders';
import { CATEGORIES, products } from './data/products';
import { returns } from './data/returns';
import { SLOW_CARRIER, shipments } from './data/shipments';
import { STOCK_LEVELS, stock, WAREHOUSES } from './data/stock';
import { acceptParameters, oneRecord, pageOfRecords } from './records';
import { runReport } from './reports';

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
