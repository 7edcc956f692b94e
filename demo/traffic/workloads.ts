import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';
import type { Random } from '@/demo/random';
import { FAULTS } from '@/demo/story/faults';
import { HISTORY } from '@/demo/story/history';
import { MODELS } from '@/demo/story/settings';
import type { Variant } from '@/demo/story/variant';

/** How an agent is deployed on a given day. */
interface Setup {
  /** Each model's share of the conversations. */
  models: Record<string, number>;
  /** Skills that are not at their correct text. */
  variants: Variant[];
  api_key?: string;
  max_tokens?: number;
}

/** One team's agent, and how it is used. */
export interface Workload {
  team: string;
  project: string;
  system_prompt: string;
  reminder?: string;
  skills: string[];
  /** Conversations a day. */
  weekday: number;
  weekend: number;
  /** Each is the user's side of one conversation. */
  scripts: string[][];
  setup: Setup;
  /** Spells, counted in days before today, when the setup differed. */
  episodes: { from: number; to: number; setup: Partial<Setup> }[];
}

const WORKLOADS: Workload[] = [
  {
    team: 'support',
    project: 'help-desk',
    system_prompt: 'You help support staff answer customers. Load a skill with `read_skill` before you act.',
    skills: ['order-lookup', 'parcel-tracking', 'returns-desk'],
    weekday: 11,
    weekend: 4,
    scripts: [
      ['What is the status of order {order}?'],
      ['When was order {order} placed?', 'And how was it paid?'],
      ['Which warehouse ships order {order}?', 'What was its total?'],
      ['Where is parcel {parcel}?'],
      ['Where is parcel {parcel} now?', 'When is it due to arrive?'],
      ['What refund is due on order {returned_order}?'],
      ['Any news on {rma}?'],
    ],
    setup: {
      models: { [MODELS.medium]: 3, [MODELS.small]: 1 },
      variants: [FAULTS.over_fetching, FAULTS.no_retry, FAULTS.misrouting_description],
    },
    episodes: [],
  },
  {
    team: 'storefront',
    project: 'shopping-assistant',
    system_prompt: 'You help visitors choose outdoor gear. Load a skill with `read_skill` before you act.',
    skills: ['product-catalogue', 'stock-levels'],
    weekday: 8,
    weekend: 6,
    scripts: [
      ['How much does the product {sku} cost?'],
      ['What is the weight of {sku}?', 'And what does it cost?'],
      ['List what you have in the {category} category.', 'What material is {sku} made of?'],
      ['How long is the warranty on {sku}?', 'How many units does the {warehouse} warehouse hold?'],
    ],
    setup: { models: { [MODELS.small]: 1 }, variants: [] },
    episodes: [
      { from: 30, to: 20, setup: { variants: HISTORY.slice(0, 1) } },
      { from: 19, to: 11, setup: { variants: HISTORY.slice(1, 2) } },
      { from: 10, to: 9, setup: { variants: HISTORY.slice(2, 3) } },
      { from: 6, to: 0, setup: { models: { [MODELS.small]: 2, [MODELS.preview]: 1 } } },
    ],
  },
  {
    team: 'logistics',
    project: 'replenishment',
    system_prompt: 'You help planners keep warehouses stocked. Load a skill with `read_skill` before you act.',
    skills: ['stock-levels', 'product-catalogue'],
    weekday: 6,
    weekend: 1,
    scripts: [
      ['What is running low in {warehouse}?', 'And what is sold out there?'],
      ['How many units of {sku} are in {warehouse}?'],
      ['What should {warehouse} reorder?', 'What is the weight of {sku}?'],
    ],
    setup: { models: { [MODELS.medium]: 1 }, variants: [FAULTS.missing_paging] },
    episodes: [{ from: 16, to: 14, setup: { api_key: 'expired-shop-key' } }],
  },
  {
    team: 'finance',
    project: 'monthly-close',
    system_prompt: 'You help the finance team close the books. Load a skill with `read_skill` before you act.',
    skills: ['sales-reports', 'order-lookup'],
    weekday: 3,
    weekend: 0,
    scripts: [
      ['What was the revenue in {month}?', 'How many cancellations were there?'],
      ['Which product sold best in {month}?'],
      ['How many cancellations did {month} have?', 'What is the total of order {order}?'],
    ],
    setup: { models: { [MODELS.large]: 1 }, variants: [FAULTS.wrong_query_name] },
    // Reserving nearly the whole context window for the reply leaves no room for a conversation.
    episodes: [{ from: 5, to: 3, setup: { max_tokens: 127_000 } }],
  },
];

const DAYS = 30;
/** Longer than any conversation, so that none ends in the future. */
const MARGIN_MS = HOUR_MS / 6;

export interface Visit {
  workload: Workload;
  setup: Setup;
  time: number;
}

/** When conversations begin over the last 30 days, oldest first: most on weekdays, most around midday UTC. */
export function scheduleVisits(now: number, random: Random): Visit[] {
  const visits: Visit[] = [];
  for (let daysAgo = DAYS - 1; daysAgo >= 0; daysAgo--) {
    const midnight = now - (now % DAY_MS) - daysAgo * DAY_MS;
    const isWeekend = new Date(midnight).getUTCDay() % 6 === 0;
    for (const workload of WORKLOADS) {
      const episode = workload.episodes.find(({ from, to }) => daysAgo <= from && daysAgo >= to);
      const setup = { ...workload.setup, ...episode?.setup };
      const count = Math.round((isWeekend ? workload.weekend : workload.weekday) * (0.7 + 0.6 * random.fraction()));
      for (let made = 0; made < count; made++) {
        const hour = 5 + 8 * (random.fraction() + random.fraction());
        visits.push({ workload, setup, time: midnight + Math.round(hour * HOUR_MS) });
      }
    }
  }
  return visits.filter(({ time }) => time < now - MARGIN_MS).sort((a, b) => a.time - b.time);
}
