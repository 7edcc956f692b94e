import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SkillgaugeError, systemCode } from '@/core/errors';

const WAIT_MINUTES = 10;
const OTHER_LOGIN = 'That address does not belong to this login: its "state" differs. Use the link that was printed.';

/** Where the browser comes back to, once the person has answered the authorization server. */
export interface Callback {
  url: string;
  state: string;
  /** Takes an address that the browser was sent to. Gives the reason if it is not this login's answer. */
  offer(address: string): string | null;
  /** The query of the first address that had the right `state`. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback. An answer with another `state`, as from an old tab, is turned away and ends nothing. */
export async function listenForCallback(wanted: string | undefined, warn: (text: string) => void): Promise<Callback> {
  const url = new URL(wanted ?? 'http://127.0.0.1:0/callback');
  const state = randomBytes(24).toString('base64url');
  let accept: (query: URLSearchParams) => void;
  let timer: NodeJS.Timeout;
  const answer = new Promise<URLSearchParams>((resolve, reject) => {
    accept = resolve;
    const late = new SkillgaugeError('unavailable', `The login was not finished within ${WAIT_MINUTES} minutes.`);
    timer = setTimeout(reject, WAIT_MINUTES * 60_000, late);
  });

  function offer(address: string): string | null {
    const query = URL.parse(address.trim(), url.href)?.searchParams;
    if (!query?.has('code') && !query?.has('error')) return `Give the whole address that starts with ${url.href}.`;
    if (query.get('state') !== state) return OTHER_LOGIN;
    accept(query);
    return null;
  }

  const server = createServer((request, response) => {
    if (URL.parse(request.url ?? '', url.href)?.pathname !== url.pathname) return void response.writeHead(404).end();
    const problem = offer(request.url ?? '');
    if (problem !== null) warn(problem);
    response
      .writeHead(problem === null ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' })
      .end(problem ?? 'Skillgauge has the answer. Close this tab, and see the result in your terminal.');
  });
  function close(): void {
    clearTimeout(timer);
    server.close().closeAllConnections();
  }
  await once(server.listen(Number(url.port), url.hostname === '[::1]' ? '::1' : '127.0.0.1'), 'listening').catch(
    (error: unknown) => {
      close();
      const advice = 'Stop what uses that port, or change "redirect_url".';
      throw new SkillgaugeError('unavailable', `Cannot listen at ${url.href} (${systemCode(error)}). ${advice}`);
    },
  );
  url.port = String((server.address() as AddressInfo).port);
  return { url: wanted ?? url.href, state, offer, answer, close };
}
