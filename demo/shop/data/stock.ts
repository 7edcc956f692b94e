import { seededRandom } from '@/demo/random';
import { products } from './products';

export const WAREHOUSES = ['leeds', 'lyon', 'porto', 'gdansk'];
export const STOCK_LEVELS = ['healthy', 'low', 'out'];

const REORDER_POINT = 20;
const random = seededRandom(2);

export const stock = WAREHOUSES.flatMap((warehouse) =>
  products.map(({ sku, name }) => {
    const level = random.pick(['healthy', 'healthy', 'low', 'out']);
    const units = level === 'low' ? random.between(1, REORDER_POINT) : random.between(100, 480);
    return {
      warehouse,
      sku,
      name,
      level,
      on_hand: level === 'out' ? 0 : units,
      reorder_point: REORDER_POINT,
      bin: `${random.pick(['A', 'B', 'C', 'D'])}-${random.between(10, 48)}`,
    };
  }),
);
