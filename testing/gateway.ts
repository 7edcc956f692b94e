import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { type ClientRequest, request as httpRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from 'vitest';
import { decodeFrames } from '@/adapters/spool/frames';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureDetail } from '@/core/captures/views';
import { decompress } from '@/core/storage/compress';
import type { CaptureStatus } from '@/gateway/capture-pipeline';
import { type Gateway, startGateway } from '@/gateway/start-gateway';
import { listCaptures } from '@/services/captures/list-captures';
import { type CliOptions, type RunningCli, startCli } from './run-cli';
import { details } from './stored-captures';
import { tempFolder } from './temp-folder';
import { CHAT_REQUEST, chatReply, replying, startUpstream, type Upstream } from './upstream';

export const CHAT_PATH = '/v1/chat/completions';
export const PATIENCE = { timeout: 45_000, interval: 25 };

export interface CallOptions extends RequestOptions {
  body?: string | Buffer;
}

/** A request whose path and headers go out exactly as given. */
export function begin(port: number, path: string, options: RequestOptions = {}): ClientRequest {
  return httpRequest({ host: '127.0.0.1', port, path, method: 'POST', agent: false, ...options });
}

export async function answerTo(request: ClientRequest): Promise<IncomingMessage> {
  return (await once(request, 'response'))[0];
}

export async function call(port: number, path: string, { body, ...options }: CallOptions = {}) {
  const response = await answerTo(begin(port, path, options).end(body ?? (options.method ? undefined : CHAT_REQUEST)));
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, response, bytes, text: bytes.toString() };
}

export async function statusOf(port: number): Promise<CaptureStatus> {
  return JSON.parse((await call(port, '/', { method: 'GET' })).text).captures;
}

export function untilStored(port: number): Promise<void> {
  return vi.waitFor(async () => expect(await statusOf(port)).toMatchObject({ waiting: 0 }), PATIENCE);
}

/** `skillgauge proxy` as a process of its own, which ends with the test. */
export async function startProxy(args: string[], options: CliOptions): Promise<RunningCli & { port: number }> {
  const proxy = startCli(['proxy', '--port', '0', ...args], options);
  onTestFinished(async () => void (await proxy.stop('SIGKILL')));
  const [, port] = await proxy.waitFor(/Gateway +http:\/\/127\.0\.0\.1:(\d+)\D/);
  return { ...proxy, port: Number(port) };
}

/** Variables that lead every provider, the built-in ones too, to the mock. */
export function providersAt(url: string, more = ''): Record<string, string> {
  return {
    SKILLGAUGE_WORKSPACE: tempFolder({ 'skillgauge.yaml': `providers:\n  mock: { base_url: "${url}" }\n${more}` }),
    OPENAI_BASE_URL: `${url}/v1`,
    ANTHROPIC_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
  };
}

/** Waits until the team has exactly this many captures, and gives them oldest first. */
export async function capturesOf(team: string, count: number): Promise<CaptureDetail[]> {
  const items = await vi.waitFor(async () => {
    const page = await listCaptures(LOCAL_ACTOR, { team, limit: 500 });
    expect(page.items).toHaveLength(count);
    return page.items;
  }, PATIENCE);
  return details(items.map(({ id }) => id).reverse());
}

export function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** It also looks into the calls that a spool has masked, which are compressed. */
export function filesHolding(folder: string, text: string): string[] {
  return filesUnder(folder).filter((path) => {
    const data = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const masked = decodeFrames(data).frames.filter(({ facts }) => facts.includes('"masked":true'));
    return data.includes(text) || masked.some(({ request }) => decompress(request).includes(text));
  });
}

/** A gateway in this process, in front of a mock. Each test labels its calls with a team of its own. */
export function useGateway() {
  const rig = {
    upstream: undefined as unknown as Upstream,
    gateway: undefined as unknown as Gateway,
    team: '',
    labelled: (headers: object = {}) => ({ 'x-skillgauge-team': rig.team, ...headers }),
    begin: (path = CHAT_PATH, options: RequestOptions = {}) =>
      begin(rig.gateway.port, path, { ...options, headers: rig.labelled(options.headers) }),
    call: (path = CHAT_PATH, options: CallOptions = {}) =>
      call(rig.gateway.port, path, { ...options, headers: rig.labelled(options.headers) }),
    captures: (count: number) => capturesOf(rig.team, count),
    /** The team's captures once the spool is empty. */
    async settled() {
      await untilStored(rig.gateway.port);
      return (await listCaptures(LOCAL_ACTOR, { team: rig.team })).items;
    },
    capture: async () => (await rig.captures(1))[0] as CaptureDetail,
  };
  beforeAll(async () => {
    rig.upstream = await startUpstream();
    Object.assign(process.env, providersAt(rig.upstream.url, `  bedrock: { base_url: "${rig.upstream.url}" }\n`));
    rig.gateway = await startGateway({ host: '127.0.0.1', port: 0 });
  });
  beforeEach(() => {
    rig.team = `team-${randomUUID().slice(0, 8)}`;
    Object.assign(rig.upstream, { answer: replying(chatReply()), requests: [] });
  });
  afterAll(async () => {
    await rig.upstream.close();
    await rig.gateway.close();
  });
  return rig;
}
