import type { Usage } from '@/core/records/capture';
import type { DividedPrompt, PromptPrice } from './audit/prompt-price';

/** A call with the cost of its prompt divided by cause, as far as its token counts alone can tell. */
export interface PricedCall extends Omit<DividedPrompt, 'rest'> {
  capture: string;
  team: string;
  session: string;
  sub_agent: string | null;
  project: string | null;
  model: string | null;
  time: number;
  usage: Usage | null;
  /** The history was compacted before it. */
  compacted: boolean;
  cost_usd: number | null;
  prompt_usd: number;
  /** What an expired cache and a long history leave of `prompt_usd`. Null where it has no price. */
  price: PromptPrice | null;
  /** The tokens that it sent again since the cache had expired, and what that cost more. */
  missed: number;
  expiry_usd: number;
}
