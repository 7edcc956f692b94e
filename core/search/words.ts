import { stemmer } from 'stemmer';

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー';
/** Both kinds of run are bounded, since neither the segmenter nor the stemmer takes linear time. */
const RUN = new RegExp(`([${UNSPACED}]{1,200})|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]){1,40}`, 'gu');
const SYLLABIC = new RegExp(`^[${UNSPACED}\\p{sc=Hangul}]`, 'u');
/** Japanese writes its particles and endings in hiragana. */
const PARTICLE = /^\p{sc=Hiragana}{1,4}$/u;
const FRAGMENT = 4;

const STOP_WORDS = new Set(
  `a about above after again all also am an and any anything are as at be because been before being below between both
  but by can could d did do does doing done each either else few for from further get give got had has have having he
  help her here hers him his how i if in into is it its just know let like ll looking m may me might more most much must
  my need needs no nor not now of off on once only onto or other our ours over own please provide re s same shall she
  should show so some someone something such t tell than thanks that the their theirs them then there these they this
  those through to too under until up us use used user users uses using ve very via want wants was we were what when
  whenever where whether which while who whom whose why will with would you your yours
  的 了 和 与 或 及 是 在 把 将 为 对 从 我 你 请 帮 吗 呢 吧 时 这 那 这个 那个 一个 一下 我们 我的 帮我 什么 怎么 如何 可以 需要
  使用 用于 用户 私 場合 ください`.split(/\s+/),
);

let segmenter: Intl.Segmenter | undefined;

/** Runs of letters and digits in lower case. Scripts without spaces are split by ICU's dictionary. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize('NFKC').toLowerCase().matchAll(RUN)) {
    if (unspaced === undefined) words.push(run);
    else {
      segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
      for (const { segment } of segmenter.segment(run)) words.push(segment);
    }
  }
  return words;
}

export interface Term {
  word: string;
  stem: string;
}

/** The words that carry meaning, in order. */
export function termsOf(text: string): Term[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word) && !PARTICLE.test(word))
    .map((word) => ({ word, stem: stemmer(word) }));
}

export function stemsOf(terms: readonly Term[]): string[] {
  return terms.map(({ stem }) => stem);
}

/** `PDFReader` and `readPdf` as words. */
export function spacedName(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
}

/** Overlapping pieces, which match across compounds, typing slips and the endings of other languages. */
export function fragmentsOf(word: string): string[] {
  const syllabic = SYLLABIC.test(word);
  const [padded, length] = syllabic ? [word, 2] : [` ${word} `, FRAGMENT];
  const pieces: string[] = (syllabic && word.match(/\p{sc=Han}/gu)) || [];
  for (let start = 0; start === 0 || start + length <= padded.length; start++)
    pieces.push(padded.slice(start, start + length));
  return pieces;
}

export function jaccard(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}
