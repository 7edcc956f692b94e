import type { Billing } from '@/core/capture/capture';
import { plural } from '@/core/format/number';
import type { PriceOverride } from './price-override';

/** Why a call is unpriced. */
export interface PriceGap {
  model: string | null;
  missing: 'model' | keyof Billing;
  /** The tier or the region. */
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
  };
  return `No price is known for ${what[missing]}${model}.`;
}

/** Such as "fast tier" and "2 web searches". */
export function describeBilling({ service_tier, region, web_searches, file_searches }: Billing): string[] {
  return [
    service_tier && `${service_tier} tier`,
    region && `region ${region}`,
    web_searches && plural(web_searches, 'web search', 'web searches'),
    file_searches && plural(file_searches, 'file search', 'file searches'),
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
