import { seededRandom } from '@/demo/random';
import { daysAfter } from './dates';
import { orders } from './orders';

const random = seededRandom(5);

export const returns = orders
  .filter(({ status }) => status === 'delivered')
  .filter((_, index) => index % 3 === 0)
  .map((order, index) => ({
    id: `RMA-${301 + index}`,
    order_id: order.id,
    stage: random.pick(['awaiting parcel', 'under inspection', 'refund paid']),
    reason: random.pick(['wrong size', 'arrived damaged', 'no longer needed', 'missing part']),
    refund_eur: order.total_eur,
    opened_on: daysAfter(order.placed_on, random.between(10, 20)),
  }));
