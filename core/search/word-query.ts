/** What a capture's search words must hold. A word that ends in `*` stands for any that starts with the rest. */
export interface WordQuery {
  all: string[];
  /** If there are any, it must also have every word of one of these. */
  anyOf?: string[][];
}

export function asTsquery({ all, anyOf = [] }: WordQuery): string {
  const terms = (words: string[]): string[] =>
    words.map((word) => (word.endsWith('*') ? `'${word.slice(0, -1)}':*` : `'${word}'`));
  const alternatives = anyOf.map((words) => terms(words).join(' & ')).join(' | ');
  return [...terms(all), ...(alternatives ? [`(${alternatives})`] : [])].join(' & ');
}
