import { sum } from '@/core/arithmetic';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 20_000;

type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** Gemini names its wait in a `RetryInfo` detail. OpenAI, Azure and Groq name theirs in the message. */
const WAIT_IN_BODY = /(?:"retryDelay":\s*"|(?:try again|retry) (?:in|after) )((?:\d[\d.]{0,20} ?[a-z]{1,12}){1,3})/i;

const UNIT_MS: ReadonlyArray<[RegExp, number]> = [
  [/^(?:ms|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hours?)$/, 3_600_000],
];

/** Reads `6m0s`, `20ms` and `12 seconds`. NaN for any other text. */
function durationMs(text: string): number {
  const terms = [...text.toLowerCase().matchAll(/([\d.]+) ?([a-z]+)/g)].map(
    ([, count, unit = '']) => Number(count) * (UNIT_MS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
  );
  return terms.length > 0 ? sum(terms) : Number.NaN;
}

/** A larger number is no wait but a time since 1970, in seconds or, as OpenRouter's is, in milliseconds. */
const EPOCH_FROM = 1e9;

/** Reads a number of seconds, a time or a duration. */
function waitMs(value: Headers[string], now: number): number {
  const text = String(value ?? '').trim();
  if (/^[\d.]+$/.test(text)) {
    const count = Number(text);
    if (count < EPOCH_FROM) return count * 1000;
    return (count < EPOCH_FROM * 1000 ? count * 1000 : count) - now;
  }
  return text.includes(':') ? Date.parse(text) - now : durationMs(text);
}

/** When the last of the limits that are used up starts again, by the `ratelimit` headers. Azure's -1 is no count. */
function resetMs(headers: Headers, now: number): number {
  const resets = Object.keys(headers)
    .filter((name) => /ratelimit.*remaining/.test(name) && Number(headers[name]) === 0)
    .map((name) => waitMs(headers[name.replace('remaining', 'reset')], now));
  return Math.max(...resets.filter((ms) => ms > 0));
}

/** How long the provider asked us to wait, if it did. */
export function requestedDelayMs(headers: Headers, body: string, now: number): number | null {
  const delays = [
    Number.parseFloat(String(headers['retry-after-ms'] ?? headers['x-ms-retry-after-ms'])),
    waitMs(headers['retry-after'], now),
    durationMs(WAIT_IN_BODY.exec(body)?.[1] ?? ''),
    resetMs(headers, now),
  ];
  const delay = delays.find(Number.isFinite);
  return delay === undefined ? null : Math.max(0, delay);
}

/** Doubles with each attempt. `jitter`, from 0 to 1, keeps parallel trials from coming back all at once. */
export function backoffMs(attempt: number, jitter: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_DELAY_MS) * (1 - jitter / 2);
}
