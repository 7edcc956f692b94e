import { billingOfUsage, mergeBilling, readBilling } from '@/core/dialects/billing';
import { parseEmbedded } from '@/core/importers/parse-embedded';
import { asObject } from '@/core/json';
import type { Billing } from '@/core/records/capture';
import { attribute, type Span } from './span';

const TIER = ['openai.response.service_tier', 'gen_ai.openai.response.service_tier', 'gen_ai.usage.service_tier'];

/** The tier, region and searches that a span states: in attributes, or in the provider's reply that it carries. */
export function spanBilling(span: Span): Billing | undefined {
  const embedded = (name: string): Record<string, unknown> => asObject(parseEmbedded(span.attributes[name]));
  // The Vercel AI SDK keeps what is particular to a provider under that provider's name.
  const ofProviders = Object.values(embedded('ai.response.providerMetadata')).map(asObject);
  return mergeBilling(
    // Claude Code's spans have `speed`.
    billingOfUsage({
      speed: span.attributes.speed === 'fast' ? 'fast' : undefined,
      service_tier: attribute(span, ...TIER),
    }),
    readBilling(embedded('output.value'), null),
    ...ofProviders.flatMap((metadata) => [readBilling(metadata, null), billingOfUsage(metadata)]),
  );
}
