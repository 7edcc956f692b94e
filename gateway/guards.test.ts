import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_ACTOR, type Role } from '@/core/access/actor';
import { createKey, revokeKey } from '@/services/access/keys';
import { useTestDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { CHAT_PATH, call, PATIENCE, providersAt, useGateway } from '@/testing/gateway';
import { startGateway } from './start-gateway';

useTestDatabase();
const rig = useGateway();

function useProviders(more: string) {
  const workspace = providersAt(rig.upstream.url, more).SKILLGAUGE_WORKSPACE as string;
  vi.stubEnv('SKILLGAUGE_WORKSPACE', workspace);
  onTestFinished(() => void vi.unstubAllEnvs());
  return workspace;
}

async function keyHeader(role: Role = 'ingest') {
  return { 'x-skillgauge-key': (await createKey(LOCAL_ACTOR, { team: rig.team, role })).key };
}

describe('routes', () => {
  it.each([
    ['/v1/models?limit=1', '/v1/models?limit=1'],
    ['/openai/models', '/v1/models'],
    ['/openai/v1/models', '/v1/models'],
    ['/v1/threads/t/messages', '/v1/threads/t/messages'],
    ['/anthropic/v1/models', '/v1/models'],
    ['/anthropic', '/'],
    ['/gemini?key=dummy', '/?key=dummy'],
  ])('%s leads to %s', async (path, upstreamPath) => {
    await rig.call(path, { method: 'GET' });
    expect(rig.upstream.requests).toMatchObject([{ url: upstreamPath }]);
  });

  it.each([
    ['/v1/messages?beta=true', {}, '/anthropic/v1/messages'],
    ['/v1/v1/messages', {}, '/anthropic/v1/messages'],
    ['/v1/v1beta/models', {}, '/gemini/v1beta/models'],
    ['/v1/messages/count_tokens', {}, '/anthropic/v1/messages/count_tokens'],
    ['/v1/models', { 'x-api-key': 'dummy' }, '/anthropic/v1/models'],
    [CHAT_PATH, { authorization: 'Bearer sk-ant-dummy' }, `/anthropic${CHAT_PATH}`],
    ['/v1/models/gemini-2.5-pro:generateContent', {}, '/gemini/v1/models/gemini-2.5-pro:generateContent'],
    ['/v1/models', { 'x-goog-api-key': 'dummy' }, '/gemini/v1/models'],
    ['/v1/models?key=dummy', {}, '/gemini/v1/models'],
  ])('refuses %s with %o, naming %s', async (path, headers, right) => {
    const { status, text } = await rig.call(path, { headers });
    expect([status, rig.upstream.requests]).toEqual([400, []]);
    expect(JSON.parse(text).error.message).toContain(`http://127.0.0.1:${rig.gateway.port}${right}`);
    expect(text).not.toContain('dummy');
  });

  it.each(['/nobody/chat/completions', '/constructor/x', '//mock/x', '/mock@other/x', '/v1beta/models'])(
    'knows no provider in %s',
    async (path) => {
      const { status, text } = await rig.call(path);
      expect([status, rig.upstream.requests]).toEqual([404, []]);
      expect(text).toContain('openai, anthropic, gemini, bedrock, mock');
    },
  );

  it('is no forward proxy', async () => {
    expect((await rig.call(`${rig.upstream.url}/mock/x`)).status).toBe(400);
    expect(rig.upstream.requests).toEqual([]);
  });

  it('follows the settings, and keeps the last good ones', async () => {
    const workspace = useProviders(`  added: { base_url: "${rig.upstream.url}/base/?api-version=1" }`);
    await rig.call('/added/x?y=2');
    writeFileSync(join(workspace, 'skillgauge.yaml'), 'providers: [');
    await rig.call('/unknown');
    await rig.call('/added/x');
    expect(rig.upstream.requests).toMatchObject([
      { url: '/base/x?y=2&api-version=1' },
      { url: '/base/x?api-version=1' },
    ]);
  });

  it('says which provider cannot be reached', async () => {
    useProviders(`  gone: { base_url: "http://127.0.0.1:${await freePort()}" }`);
    const { status, text } = await rig.call('/gone/chat/completions');
    expect([status, text]).toEqual([502, expect.stringMatching(/no answer from gone .*ECONNREFUSED/)]);
    expect(await rig.capture()).toMatchObject({ status: 502, requested_model: 'gpt-5-mini' });
  });

  it('does not relay to itself', async () => {
    useProviders(`  loop: { base_url: "http://127.0.0.1:${rig.gateway.port}/loop" }`);
    const { status, text } = await rig.call('/loop/chat/completions');
    expect([status, text]).toEqual([502, expect.stringContaining('points at this gateway itself')]);
    await rig.captures(1);
  });
});

describe('web pages', () => {
  it.each([
    { host: 'rebound.example:4701' },
    { host: '127.0.0.1.example' },
    { origin: 'https://page.example' },
    { origin: 'null' },
  ])('are refused: %o', async (headers) => {
    expect((await rig.call(CHAT_PATH, { headers })).status).toBe(403);
    expect(rig.upstream.requests).toEqual([]);
  });

  it.each([
    { host: 'localhost:4701' },
    { host: '[::1]' },
    { origin: 'http://localhost:3000' },
    { origin: 'vscode-webview://x' },
  ])('are told from local programs: %o', async (headers) =>
    expect((await rig.call(CHAT_PATH, { headers })).status).toBe(200),
  );
});

describe('x-skillgauge-key', () => {
  it('fixes the team, under any host name, and is not relayed', async () => {
    const headers = { ...(await keyHeader()), 'x-skillgauge-team': 'another', host: 'gateway.example' };
    await call(rig.gateway.port, CHAT_PATH, { headers });
    expect(await rig.capture()).toMatchObject({ team: rig.team });
    expect(rig.upstream.requests[0]?.rawHeaders.join()).not.toContain('skillgauge');
  });

  it('is refused if it is unknown or may only read', async () => {
    expect((await rig.call(CHAT_PATH, { headers: { 'x-skillgauge-key': 'wrong' } })).status).toBe(401);
    expect((await rig.call(CHAT_PATH, { headers: await keyHeader('viewer') })).status).toBe(403);
    expect(rig.upstream.requests).toEqual([]);
  });

  it('stops working soon after it is revoked', async () => {
    const headers = await keyHeader();
    const status = async () => (await rig.call('/v1/models', { method: 'GET', headers })).status;
    expect(await status()).toBe(200);
    await revokeKey(LOCAL_ACTOR, headers['x-skillgauge-key']);
    await vi.waitFor(async () => expect(await status()).toBe(401), PATIENCE);
  });

  it('is required of a gateway that listens beyond loopback', async () => {
    const open = await startGateway({ host: '0.0.0.0', port: 0 });
    onTestFinished(open.close);
    expect(await call(open.port, CHAT_PATH)).toMatchObject({
      status: 401,
      text: expect.stringContaining('keys create'),
    });
    expect((await call(open.port, '/', { method: 'GET' })).status).toBe(401);
    expect((await call(open.port, CHAT_PATH, { headers: await keyHeader() })).status).toBe(200);
    await rig.captures(1);
  });
});
