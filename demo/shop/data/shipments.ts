import { seededRandom } from '@/demo/random';
import { daysAfter } from './dates';
import { orders } from './orders';

/** The carrier whose tracking service times out at the first try. */
export const SLOW_CARRIER = 'Sea Freight';

const random = seededRandom(4);

export const shipments = orders
  .filter(({ status }) => status === 'shipped' || status === 'delivered')
  .map((order, index) => ({
    tracking_number: `TRK-${70001 + index}`,
    order_id: order.id,
    carrier: random.pick(['Road Express', 'Air Parcel', SLOW_CARRIER]),
    state: order.status === 'delivered' ? 'delivered' : random.pick(['in transit', 'at customs', 'out for delivery']),
    last_scan: random.pick(['Antwerp', 'Bilbao', 'Cork', 'Hamburg', 'Lille', 'Poznan']),
    due_on: daysAfter(order.placed_on, random.between(3, 9)),
  }));
