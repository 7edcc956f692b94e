const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 20_000;

type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** Gemini names its wait in the body, as a `RetryInfo` detail. */
const RETRY_INFO = /"retryDelay":\s*"([\d.]+)s"/;

/** How long the provider asked us to wait, if it did. */
export function requestedDelayMs(headers: Headers, body: string, now: number): number | null {
  const after = String(headers['retry-after'] ?? '').trim();
  const delays = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now,
    Number(RETRY_INFO.exec(body)?.[1]) * 1000,
  ];
  const delay = delays.find(Number.isFinite);
  return delay === undefined ? null : Math.max(0, delay);
}

/** Doubles with each attempt. `jitter`, from 0 to 1, keeps parallel trials from coming back all at once. */
export function backoffMs(attempt: number, jitter: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_DELAY_MS) * (1 - jitter / 2);
}
