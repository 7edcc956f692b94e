/** Why the dashboard cannot get anything done just now. */
export type Outage = 'server' | 'database' | 'signed out';

export const OUTAGES: Record<Outage, string> = {
  server: 'The server cannot be reached',
  database: 'The database is not answering',
  'signed out': 'You are signed out',
};

export const OUTAGE_POLL_MS = 2000;
const ANSWER_WITHIN_MS = 20_000;

const listeners = new Set<() => void>();
let lastFound: Outage | null = null;
let isRefreshNext = false;

export const lastOutage = (): Outage | null => lastFound;

export function watchOutage(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function ask(path: string): Promise<Response | null> {
  return fetch(path, { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }).catch(() => null);
}

/** Asks the server who is signed in, which takes the network, the database and a session. */
export async function askServer(): Promise<Outage | null> {
  const response = await ask('/api/v1/me');
  // What is not JSON comes from a proxy in front of the server.
  if (!response?.headers.get('content-type')?.includes('json')) return 'server';
  if (response.status === 401) return 'signed out';
  return response.status < 500 || (await ask('/api/health'))?.ok ? null : 'database';
}

/** Asks the server, and notifies the listeners. */
export async function findOutage({ signedIn = true } = {}): Promise<Outage | null> {
  const found = await askServer();
  lastFound = found === 'signed out' && !signedIn ? null : found;
  for (const listener of listeners) listener();
  return lastFound;
}

export const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, OUTAGE_POLL_MS));

/** Has the next page that the router fetches arrive whole or not at all. */
export function expectRefresh(): void {
  isRefreshNext = true;
}

async function whole(response: Response): Promise<Response> {
  await response.clone().arrayBuffer();
  return response;
}

/**
 * When Next cannot fetch a page, it loads the address afresh, which ends on the browser's error page; and an answer
 * that breaks off halfway takes down the page in view. Both lose what was typed. With this `fetch`, the router waits
 * for the server, and sees the answer to a refresh or an action only once it is complete. An action is never repeated.
 */
export function patientFetch(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const headers = new Headers(init?.headers);
    if (headers.has('next-action')) return whole(await send(input, init));
    if (!headers.has('rsc') || headers.has('next-router-prefetch')) return send(input, init);
    const isRefresh = isRefreshNext;
    isRefreshNext = false;
    for (;;) {
      try {
        const response = await send(input, init);
        if ([502, 503, 504].includes(response.status)) throw new Error(`HTTP ${response.status}`);
        return isRefresh ? await whole(response) : response;
      } catch (error) {
        if (init?.signal?.aborted) throw error;
        await findOutage({ signedIn: isRefresh });
        do await pause();
        while (isRefresh ? await findOutage() : (await findOutage({ signedIn: false })) === 'server');
      }
    }
  };
}
