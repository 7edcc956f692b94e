import { seededRandom } from '@/demo/random';

/** The shop's books cover the first half of 2026, so that the benchmarks' expected values never move. */
export const MONTHS = ['2026-01', '2026-02', '2026-03', '2026-04', '2026-05', '2026-06'];

function daysAfter(date: string, days: number): string {
  const moved = new Date(date);
  moved.setUTCDate(moved.getUTCDate() + days);
  return moved.toISOString().slice(0, 10);
}

const RANGES = {
  tents: { kinds: ['Solo Tent', 'Dome Tent', 'Tunnel Tent', 'Tarp Shelter'], from: 120, material: 'ripstop nylon' },
  packs: { kinds: ['Daypack', 'Trekking Pack', 'Duffel', 'Hip Pack'], from: 40, material: 'recycled polyester' },
  cooking: { kinds: ['Gas Stove', 'Kettle', 'Pot Set', 'Flask'], from: 20, material: 'anodised aluminium' },
  lighting: { kinds: ['Headlamp', 'Lantern', 'Torch', 'Bike Light'], from: 15, material: 'polycarbonate' },
  sleeping: { kinds: ['Down Bag', 'Air Mat', 'Quilt', 'Hammock'], from: 60, material: 'brushed polyamide' },
};
const LINES = ['Alpine', 'Coastal', 'Moorland'];

export const CATEGORIES = Object.keys(RANGES);

const productRandom = seededRandom(1);

export const products = Object.entries(RANGES)
  .flatMap(([category, range]) =>
    LINES.flatMap((line) => range.kinds.map((kind) => ({ name: `${line} ${kind}`, category, range }))),
  )
  .map(({ name, category, range }, index) => {
    const price_eur = productRandom.between(range.from, range.from * 3) + 0.95;
    return {
      sku: `SKU-${1001 + index}`,
      name,
      category,
      price_eur,
      weight_g: productRandom.between(range.from * 6, range.from * 18),
      material: range.material,
      warranty_years: productRandom.pick([2, 3, 5]),
      description: `The ${name} is made of ${range.material} for year-round use. Spare parts are sold separately.`,
      price_history: MONTHS.slice(0, 2).map((month) => ({
        month,
        list_price_eur: Math.round(price_eur) + productRandom.between(1, 9),
      })),
    };
  });

export const WAREHOUSES = ['leeds', 'lyon', 'porto', 'gdansk'];
export const STOCK_LEVELS = ['healthy', 'low', 'out'];

const REORDER_POINT = 20;
const stockRandom = seededRandom(2);

export const stock = WAREHOUSES.flatMap((warehouse) =>
  products.map(({ sku, name }) => {
    const level = stockRandom.pick(['healthy', 'healthy', 'low', 'out']);
    const units = level === 'low' ? stockRandom.between(1, REORDER_POINT) : stockRandom.between(100, 480);
    return {
      warehouse,
      sku,
      name,
      level,
      on_hand: level === 'out' ? 0 : units,
      reorder_point: REORDER_POINT,
      bin: `${stockRandom.pick(['A', 'B', 'C', 'D'])}-${stockRandom.between(10, 48)}`,
    };
  }),
);

const SYSTEMS = ['checkout', 'payments', 'fraud-check', 'allocation', 'invoicing', 'notifications'];
const EVENTS = ['message_received', 'record_validated', 'webhook_acknowledged', 'ledger_synchronised'];

export const ORDER_STATUSES = ['delivered', 'shipped', 'packing', 'cancelled'];

const orderRandom = seededRandom(3);

export const orders = Array.from({ length: 180 }, (_, index) => {
  const placed_on = daysAfter(`${MONTHS[0]}-01`, index);
  const lines = Array.from({ length: orderRandom.between(1, 3) }, () => {
    const { sku, name, category, price_eur } = orderRandom.pick(products);
    return { sku, name, category, quantity: orderRandom.between(1, 3), price_eur };
  });
  return {
    id: `ORD-${5001 + index}`,
    status: orderRandom.pick([...ORDER_STATUSES, 'delivered', 'delivered', 'shipped']),
    placed_on,
    total_eur: Number(lines.reduce((sum, line) => sum + line.quantity * line.price_eur, 0).toFixed(2)),
    payment_method: orderRandom.pick(['card', 'bank transfer', 'gift voucher']),
    country: orderRandom.pick(['France', 'Germany', 'Ireland', 'Poland', 'Portugal', 'Spain']),
    warehouse: orderRandom.pick(WAREHOUSES),
    lines,
    // What makes a whole order expensive to read.
    audit_log: Array.from({ length: 60 }, (_entry, step) => ({
      at: `${placed_on}T09:${String(step).padStart(2, '0')}:00Z`,
      system: orderRandom.pick(SYSTEMS),
      event: orderRandom.pick(EVENTS),
      trace_id: orderRandom.hex(32),
    })),
  };
});

/** The carrier whose tracking service times out at the first try. */
export const SLOW_CARRIER = 'Sea Freight';

const shipmentRandom = seededRandom(4);

export const shipments = orders
  .filter(({ status }) => status === 'shipped' || status === 'delivered')
  .map((order, index) => ({
    tracking_number: `TRK-${70001 + index}`,
    order_id: order.id,
    carrier: shipmentRandom.pick(['Road Express', 'Air Parcel', SLOW_CARRIER]),
    state:
      order.status === 'delivered'
        ? 'delivered'
        : shipmentRandom.pick(['in transit', 'at customs', 'out for delivery']),
    last_scan: shipmentRandom.pick(['Antwerp', 'Bilbao', 'Cork', 'Hamburg', 'Lille', 'Poznan']),
    due_on: daysAfter(order.placed_on, shipmentRandom.between(3, 9)),
  }));

const returnRandom = seededRandom(5);

export const returns = orders
  .filter(({ status }) => status === 'delivered')
  .filter((_, index) => index % 3 === 0)
  .map((order, index) => ({
    id: `RMA-${301 + index}`,
    order_id: order.id,
    stage: returnRandom.pick(['awaiting parcel', 'under inspection', 'refund paid']),
    reason: returnRandom.pick(['wrong size', 'arrived damaged', 'no longer needed', 'missing part']),
    refund_eur: order.total_eur,
    opened_on: daysAfter(order.placed_on, returnRandom.between(10, 20)),
  }));
