import { plural } from '@/core/format/number';
import type { Billing } from '@/core/records/capture';
import { byMediaKind, MEDIA, MEDIA_KINDS } from '@/core/records/media';
import type { PriceOverride } from './price-override';

/** Why a call is unpriced. */
export interface PriceGap {
  model: string | null;
  missing: 'model' | keyof Billing;
  /** The name of the multiplier that it lacks, such as a tier's or a region's. */
  name?: string;
}

export function describeGap({ model, missing, name }: PriceGap): string {
  if (model === null) return 'The call names no model.';
  const what = {
    model: '',
    service_tier: `the "${name}" tier of `,
    region: `the region "${name}" of `,
    web_searches: 'the web searches of ',
    file_searches: 'the file searches of ',
    cache_write_12h_tokens: 'the 12-hour cache writes of ',
    ...byMediaKind((kind) => `the ${MEDIA[kind].words} of `),
  };
  return `No price is known for ${what[missing]}${model}.`;
}

/** Such as "fast tier" and "2 web searches". */
export function describeBilling(billing: Billing): string[] {
  const { service_tier, region, web_searches, file_searches, cache_write_12h_tokens } = billing;
  return [
    service_tier && `${service_tier} tier`,
    region && (region === 'regional' ? 'regional endpoint' : `region ${region}`),
    web_searches && plural(web_searches, 'web search', 'web searches'),
    file_searches && plural(file_searches, 'file search', 'file searches'),
    cache_write_12h_tokens && `${plural(cache_write_12h_tokens, 'token')} cached for 12 hours`,
    ...MEDIA_KINDS.map((kind) => billing[kind] && `${plural(billing[kind], 'token')} of ${MEDIA[kind].words}`),
  ].filter((part) => typeof part === 'string');
}

/** Such as "fast ×2, us ×1.1". */
export function describeMultipliers({ multipliers = {} }: PriceOverride): string {
  return Object.entries(multipliers)
    .map(([name, factor]) => `${name} ×${factor}`)
    .join(', ');
}

/** For a figure on another model, given the prices that this model lacks. */
export function describeLeftOut(reasons: string[]): string {
  return `${reasons.join(' ')} Those calls are counted without that.`;
}
