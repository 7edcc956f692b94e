import type { ModelInfo, ModelPrice } from '@pydantic/genai-prices';

// What genai-prices lacks. A model that the table comes to know goes by the table.
// Prices and multipliers are from copies and quotations of the providers' pricing pages, not from bills. The prices agree
// with the model catalogue of @earendil-works/pi-ai 1.11.0.

/** When these and the package's table were last brought up to date. */
export const PRICES_CHECKED_ON = '2027-01-02';

const OPENAI_LONG_PROMPT = 272_000;

function claude(input: number, output: number, read: number): ModelPrice {
  const writes = { cache_write_mtok: input * 1.25, cache_write_1h_mtok: input * 2 };
  return { input_mtok: input, output_mtok: output, cache_read_mtok: read, ...writes };
}

function gpt(input: number, output: number, read: number): ModelPrice {
  const rising = (base: number, times: number): ModelPrice[string] => ({
    base,
    tiers: [{ start: OPENAI_LONG_PROMPT, price: base * times }],
  });
  return {
    input_mtok: rising(input, 2),
    output_mtok: rising(output, 1.5),
    cache_read_mtok: rising(read, 2),
    cache_write_mtok: rising(input * 1.25, 2),
  };
}

function gemini(input: number, output: number, read: number): ModelPrice {
  return { input_mtok: input, output_mtok: output, cache_read_mtok: read };
}

/** In USD per million tokens: input, output and cache reads. */
export const ADDED_PRICES: ReadonlyMap<string, ModelInfo['prices']> = new Map<string, ModelInfo['prices']>([
  ['claude-fable-5-2', claude(8, 40, 0.2)],
  ['claude-mythos-5-2', claude(8, 40, 0.2)],
  ['claude-mythos-5-1', claude(10, 50, 0.25)],
  ['claude-mythos-5', claude(10, 50, 1)],
  ['claude-opus-5-6', claude(4, 20, 0.2)],
  ['claude-sonnet-5-6', claude(2, 10, 0.1)],
  ['gpt-6.3-astra', gpt(8, 40, 0.4)],
  ['gpt-6.2-astra', gpt(8, 40, 0.4)],
  ['gpt-6.2-sol', gpt(2, 10, 0.1)],
  ['gpt-6.1-terra', gpt(1, 5, 0.05)],
  [
    'gemini-4-carbon',
    [
      { prices: gemini(2, 10, 0.1) },
      { constraint: { type: 'start_date', start_date: '2026-12-01' }, prices: gemini(4, 20, 0.2) },
    ],
  ],
  ['gemini-4-neon', gemini(3, 15, 0.15)],
  ['gemini-4-hydrogen', gemini(1.5, 7.5, 0.075)],
]);

/** Bedrock's regional endpoints cost this much more for Claude and GPT than its global one. */
export const BEDROCK_REGIONAL = 1.1;

type ByModel<Value> = [models: RegExp, value: Value, since?: number][];

/**
 * What a tier or a region multiplies the token rates by, and for `cache_write_12h` the input rate. The first row that has
 * the model and the name, and has come into force, counts. `regional` is any of Vertex's locations but `global`.
 */
export const MULTIPLIERS: ByModel<Record<string, number>> = [
  [/^claude-/, { batch: 0.5 }],
  [/^claude-opus-4-[67]$/, { fast: 6 }],
  [/^claude-(?:opus-(?:4-8|5|5-5)|fable-5-2)$/, { fast: 2 }],
  [/^claude-[a-z]+-(?:4-[6-9]|5(?:-\d)?)$/, { us: 1.1 }],
  [/^gpt-6\.(?:1-terra|2-sol|[23]-astra)$/, { batch: 0.5, flex: 0.5, priority: 2, fast: 2 }],
  [/^gpt-(?:5\.[4-9]|6)/, { us: 1.1, eu: 1.1 }],
  [/^(?:gpt-[345]|o\d)/, { us: 1, eu: 1 }],
  [/^gemini-/, { batch: 0.5, flex: 0.5 }],
  [/^gemini-(?:[23]|4-argon)/, { priority: 1.8 }],
  [/^gpt-(?:5\.[6-9]|6)/, { cache_write_12h: 2.5 }],
  [/^claude-[a-z]+-(?:4-[5-9]|5(?:-\d)?)$/, { regional: 1.1 }],
  [/^gemini-[34](?!.*preview)/, { regional: 1.1 }, Date.parse('2026-07-01')],
  [/^/, { regional: 1 }],
];

/** USD per thousand, for models whose entry has no rate for them. */
export const SEARCH_FEES: ByModel<{ web_search: number; file_search?: number }> = [
  [/^claude-/, { web_search: 10 }],
  [/^gemini-[34]/, { web_search: 14 }],
  [/^gpt-[56]/, { web_search: 10, file_search: 2.5 }],
];
