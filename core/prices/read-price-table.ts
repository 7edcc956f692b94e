import { calcPrice, type MatchLogic, type Provider } from '@pydantic/genai-prices';
import { z } from 'zod';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { excerpt } from '@/core/text';

const text = z
  .string()
  .max(1000)
  .regex(/^[^\0]*$/, 'must hold no NUL');

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const pattern = text.refine(isPattern, 'must be a regular expression');

const match: z.ZodType<MatchLogic> = z.lazy(() =>
  z.union(
    [
      z.object({ or: z.array(match) }),
      z.object({ and: z.array(match) }),
      z.object({ equals: text }),
      z.object({ starts_with: text }),
      z.object({ ends_with: text }),
      z.object({ contains: text }),
      z.object({ regex: pattern }),
    ],
    'must be a rule for names, such as {"equals": "my-model"}',
  ),
);

const usd = z.number().min(0).max(1_000_000);
const tiered = z.object({ base: usd, tiers: z.array(z.object({ start: z.int().min(0), price: usd })) });
const rate = z.union([usd, tiered], 'must be a price, or {base, tiers}').optional();

/** A medium's rates. genai-prices refuses one without those that overlap it, such as its cache reads. */
function mediaRates(medium: string): string[] {
  const cache = ['read', 'write', 'write_1h'].map((kind) => `cache_${medium}_${kind}_mtok`);
  return [`input_${medium}_mtok`, `output_${medium}_mtok`, `output_${medium}_reasoning_mtok`, ...cache];
}

/** The rates that pricing uses. Others, such as those by the hour, are left out. */
const RATE_KEYS = [
  'input_mtok',
  'output_mtok',
  'output_reasoning_mtok',
  'cache_read_mtok',
  'cache_write_mtok',
  'cache_write_1h_mtok',
  'requests_kcount',
  'web_searches_kcount',
  'storage_searches_kcount',
  ...['audio', 'image', 'video'].flatMap(mediaRates),
];
const prices = z.object(Object.fromEntries(RATE_KEYS.map((key) => [key, rate])));

const constraint = z.union(
  [
    z.object({ start_date: z.iso.date() }).transform((dates) => ({ ...dates, type: 'start_date' as const })),
    z.object({ start_time: text, end_time: text }).transform((times) => ({ ...times, type: 'time_of_date' as const })),
  ],
  'must have a start_date, or a start_time and an end_time',
);
const period = z.object({ constraint: constraint.optional(), prices });

const model = z.object({
  id: text.min(1),
  match,
  prices: z.preprocess((given) => (Array.isArray(given) ? given : [{ prices: given }]), z.array(period).min(1)),
  price_variants: z.array(period.extend({ when: z.record(text, text) })).optional(),
});

const tableSchema = z
  .array(
    z.object({
      id: text.min(1),
      name: text,
      api_pattern: pattern,
      model_match: match.optional(),
      provider_match: match.optional(),
      fallback_model_providers: z.array(text).optional(),
      models: z.array(model),
    }),
    'must be a list of providers',
  )
  .refine((providers) => providers.some(({ models }) => models.length > 0), 'has no model');

/** genai-prices checks a price only when a call needs it, which would be in the middle of an import. */
function tryEveryPrice(provider: z.output<typeof tableSchema>[number], source: string): void {
  for (const { id, prices, price_variants } of provider.models) {
    try {
      for (const period of prices) {
        const alone = { id, match: { contains: '' }, prices: [period], price_variants };
        calcPrice({}, id, { provider: { ...provider, models: [alone] } });
      }
    } catch (error) {
      throw new SkillgaugeError('invalid', `${source}: ${provider.id}, ${id}: ${excerpt(messageOf(error), 200)}`);
    }
  }
}

/** Checks a table in the format of genai-prices' `data.json`, and keeps what pricing uses. */
export function readPriceTable(json: unknown, source: string): Provider[] {
  const parsed = tableSchema.safeParse(json);
  if (!parsed.success) {
    const [{ path = [], message = '' } = {}] = parsed.error.issues;
    const place = path.length > 0 ? ` at ${excerpt(z.core.toDotPath(path), 200)}` : '';
    throw new SkillgaugeError('invalid', `${source} is not a genai-prices table${place}: ${message}.`);
  }
  for (const provider of parsed.data) tryEveryPrice(provider, source);
  return parsed.data;
}
