import { createServer, type IncomingMessage, type RequestListener, request, type ServerResponse } from 'node:http';
import { request as secureRequest } from 'node:https';
import { connect, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { getProxyForUrl } from 'proxy-from-env';
import { needsProxy } from '@/adapters/outbound';
import { isLoopback } from '@/core/loopback';
import { allowsHost, parseHostRule } from '@/core/tools/allowed-hosts';
import { webUrl } from '@/core/tools/request-policy';

export interface NetworkRules {
  /** Entries as in `allow_hosts`. */
  hosts: string[];
  /** A further veto on a request to one of them. A tunnel's method is CONNECT. */
  refuse?(method: string, url: URL): string | null;
}

/** All that a trial's connections lead to: the relay, and a proxy to the allowed hosts. */
export interface TrialNetwork {
  /** Takes a connection to the trial's own port. */
  accept(socket: Socket): void;
  /** Takes a connection to one of `loopbackTargets`. */
  forward(socket: Socket, target: URL): void;
  /** Answers requests for the trial's own port. Until then, and after null, they are refused. */
  serve(listener: RequestListener | null): void;
  close(): void;
}

const FIRST_USER_PORT = 1024;

/** An IPv6 address without its brackets. */
export const bareHost = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

/** The allowed servers on this machine that the sandbox can have a port for. A program reaches them with no proxy. */
export function loopbackTargets(hosts: string[]): URL[] {
  const rules = hosts.flatMap((entry) => parseHostRule(entry) ?? []);
  return rules
    .filter(({ hostname, port }) => isLoopback(hostname) && Number(port) >= FIRST_USER_PORT)
    .map(({ hostname, port }) => new URL(`http://${hostname}:${port}`));
}

/** The variables that send programs to the proxy. Loopback is the trial's own, unless only the proxy can reach it. */
export function proxyVariables(hosts: string[], origin: string): Record<string, string> {
  const proxied = hosts.filter((entry) => loopbackTargets([entry]).length === 0);
  if (proxied.length === 0) return {};
  const direct = ['localhost', '127.0.0.1'].filter(
    (name) => !proxied.some((entry) => parseHostRule(entry)?.hostname === name),
  );
  const variables = { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: direct.join(',') };
  const lowerCase = Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...variables, ...Object.fromEntries(lowerCase), NODE_USE_ENV_PROXY: '1' };
}

/** A request to the company's proxy, where the environment names one for this address. */
function viaCompanyProxy(url: URL, method: string, path: string, headers: object): ReturnType<typeof request> | null {
  const proxy = needsProxy(url) ? webUrl(getProxyForUrl(url.href)) : null;
  if (proxy === null) return null;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const signed = { ...headers, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  return (proxy.protocol === 'https:' ? secureRequest : request)(proxy.origin, { method, path, headers: signed });
}

function dial(url: URL, port: number): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const place = `${url.hostname}:${port}`;
    const tunnel = viaCompanyProxy(url, 'CONNECT', place, { host: place });
    if (tunnel === null) {
      const socket = connect({ port, host: bareHost(url.hostname), allowHalfOpen: true }, () => resolve(socket));
      socket.on('error', reject);
      return;
    }
    tunnel.on('error', reject).end();
    tunnel.on('connect', ({ statusCode }, socket) => {
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new Error(`the proxy answered ${statusCode}`));
    });
  });
}

function join(one: Duplex, other: Duplex): void {
  pipeline(one, other, one, () => {});
  one.on('close', () => other.destroy());
}

export function openNetwork({ hosts, refuse }: NetworkRules): TrialNetwork {
  const sockets = new Set<Socket>();
  const targets = new WeakMap<Duplex, URL>();
  let listener: RequestListener | null = null;

  const isOwn = (url: URL, { socket }: IncomingMessage): boolean =>
    !targets.has(socket) && url.host === `127.0.0.1:${socket.localPort}`;

  function refusal(method: string, ...spellings: URL[]): string | null {
    const url = spellings.find((spelling) => hosts.some((entry) => allowsHost(entry, spelling)));
    if (url === undefined) return `${spellings[0]?.host} is not in the benchmark's allow_hosts.`;
    return refuse?.(method, url) ?? null;
  }

  function passOn(incoming: IncomingMessage, response: ServerResponse, url: URL): void {
    const { method = 'GET' } = incoming;
    const reason = url.protocol === 'http:' ? refusal(method, url) : 'Use CONNECT for https.';
    if (reason !== null) return void response.writeHead(403).end(`${reason}\n`);
    // The host is the one that was allowed, whatever the header says.
    const { 'proxy-connection': _, ...headers } = {
      ...incoming.headers,
      host: url.host,
      connection: 'close',
    } as IncomingMessage['headers'];
    const outgoing = viaCompanyProxy(url, method, url.href, headers) ?? request(url, { method, headers });
    outgoing.on('response', (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {}),
    );
    outgoing.on('error', ({ message }) =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(`${message}\n`),
    );
    response.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    const target = targets.get(incoming.socket);
    const url = webUrl(target ? target.origin + incoming.url : (incoming.url ?? ''));
    if (url !== null && !isOwn(url, incoming)) return passOn(incoming, response, url);
    if (url !== null) incoming.url = url.pathname + url.search;
    if (listener && !target) listener(incoming, response);
    else response.writeHead(403).end();
  });

  server.on('connect', async (incoming: IncomingMessage, socket: Duplex, head: Buffer) => {
    const [secure, plain] = [webUrl(`https://${incoming.url}`), webUrl(`http://${incoming.url}`)];
    if (secure === null || plain === null) return void socket.end('HTTP/1.1 400 Bad Request\r\n\r\n');
    const established = 'HTTP/1.1 200 Connection Established\r\n\r\n';
    if (head.length > 0) socket.unshift(head);
    if (isOwn(plain, incoming)) {
      socket.write(established);
      return void server.emit('connection', socket);
    }
    const reason = refusal('CONNECT', secure, plain);
    if (reason !== null) return void socket.end(`HTTP/1.1 403 Forbidden\r\n\r\n${reason}\n`);
    const upstream = await dial(secure, Number(secure.port || 443)).catch(() => null);
    if (upstream === null) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write(established);
    join(socket, upstream);
  });

  function track(socket: Socket): Socket {
    sockets.add(socket);
    socket.allowHalfOpen = true;
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  }

  return {
    accept: (socket) => void server.emit('connection', track(socket)),
    forward(socket, target) {
      targets.set(track(socket), target);
      // A veto has to see each request, where otherwise any protocol may pass.
      if (refuse) return void server.emit('connection', socket);
      dial(target, Number(target.port)).then(
        (upstream) => join(socket, upstream),
        () => socket.destroy(),
      );
    },
    serve(given) {
      listener = given;
    },
    close() {
      for (const socket of sockets) socket.destroy();
    },
  };
}
