import { seededRandom } from '@/demo/random';
import { MONTHS } from './dates';

const RANGES = {
  tents: { kinds: ['Solo Tent', 'Dome Tent', 'Tunnel Tent', 'Tarp Shelter'], from: 120, material: 'ripstop nylon' },
  packs: { kinds: ['Daypack', 'Trekking Pack', 'Duffel', 'Hip Pack'], from: 40, material: 'recycled polyester' },
  cooking: { kinds: ['Gas Stove', 'Kettle', 'Pot Set', 'Flask'], from: 20, material: 'anodised aluminium' },
  lighting: { kinds: ['Headlamp', 'Lantern', 'Torch', 'Bike Light'], from: 15, material: 'polycarbonate' },
  sleeping: { kinds: ['Down Bag', 'Air Mat', 'Quilt', 'Hammock'], from: 60, material: 'brushed polyamide' },
};
const LINES = ['Alpine', 'Coastal', 'Moorland'];

export const CATEGORIES = Object.keys(RANGES);

const random = seededRandom(1);

export const products = Object.entries(RANGES)
  .flatMap(([category, range]) =>
    LINES.flatMap((line) => range.kinds.map((kind) => ({ name: `${line} ${kind}`, category, range }))),
  )
  .map(({ name, category, range }, index) => {
    const price_eur = random.between(range.from, range.from * 3) + 0.95;
    return {
      sku: `SKU-${1001 + index}`,
      name,
      category,
      price_eur,
      weight_g: random.between(range.from * 6, range.from * 18),
      material: range.material,
      warranty_years: random.pick([2, 3, 5]),
      description: `The ${name} is made of ${range.material} for year-round use. Spare parts are sold separately.`,
      price_history: MONTHS.slice(0, 2).map((month) => ({
        month,
        list_price_eur: Math.round(price_eur) + random.between(1, 9),
      })),
    };
  });
