import { seededRandom } from '@/demo/random';
import { daysAfter, MONTHS } from './dates';
import { products } from './products';
import { WAREHOUSES } from './stock';

const SYSTEMS = ['checkout', 'payments', 'fraud-check', 'allocation', 'invoicing', 'notifications'];
const EVENTS = ['message_received', 'record_validated', 'webhook_acknowledged', 'ledger_synchronised'];

export const ORDER_STATUSES = ['delivered', 'shipped', 'packing', 'cancelled'];

const random = seededRandom(3);

export const orders = Array.from({ length: 180 }, (_, index) => {
  const placed_on = daysAfter(`${MONTHS[0]}-01`, index);
  const lines = Array.from({ length: random.between(1, 3) }, () => {
    const { sku, name, category, price_eur } = random.pick(products);
    return { sku, name, category, quantity: random.between(1, 3), price_eur };
  });
  return {
    id: `ORD-${5001 + index}`,
    status: random.pick([...ORDER_STATUSES, 'delivered', 'delivered', 'shipped']),
    placed_on,
    total_eur: Number(lines.reduce((sum, line) => sum + line.quantity * line.price_eur, 0).toFixed(2)),
    payment_method: random.pick(['card', 'bank transfer', 'gift voucher']),
    country: random.pick(['France', 'Germany', 'Ireland', 'Poland', 'Portugal', 'Spain']),
    warehouse: random.pick(WAREHOUSES),
    lines,
    // What makes a whole order expensive to read.
    audit_log: Array.from({ length: 60 }, (_entry, step) => ({
      at: `${placed_on}T09:${String(step).padStart(2, '0')}:00Z`,
      system: random.pick(SYSTEMS),
      event: random.pick(EVENTS),
      trace_id: random.hex(32),
    })),
  };
});
