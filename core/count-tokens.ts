export type TokenCounter = (text: string) => number;

/** The tokenizer's time grows with the square of an unbroken run, so such a run is counted in pieces. */
const LONG_RUN = /(\S{400}|\s{400})/u;

/** Counts with OpenAI's o200k encoding. Loading it takes a moment, so it is for what people look at, never for ingest. */
export async function tokenCounter(): Promise<TokenCounter> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => text.split(LONG_RUN).reduce((total, piece) => total + countTokens(piece, options), 0);
}
