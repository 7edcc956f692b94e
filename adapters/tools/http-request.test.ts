// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a benchmark's variables are written.
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { toolsFor } from '@/testing/benchmark-tools';
import { replying, startUpstream, type Upstream } from '@/testing/upstream';

const KEY = 'dummy/key+"one"&1';
let shop: Upstream;
let other: Upstream;
let stranger: Upstream;

beforeEach(async () => {
  [shop, other, stranger] = await Promise.all([startUpstream(), startUpstream(), startUpstream()]);
});
afterEach(() => Promise.all([shop, other, stranger].map((server) => server.close())));

async function request(args, keys = {}, env = {}) {
  const skills = [
    { path: 'shop', env: ['SHOP_URL', 'KEY'] },
    { path: 'other', env: ['OTHER_URL'] },
  ];
  const toolbox = await toolsFor(
    { skills, ...keys },
    { env: { SHOP_URL: `${shop.url}/api`, KEY, OTHER_URL: other.url, UNDECLARED: 'x', ...env } },
  );
  return toolbox.forTrial().call('http_request', args);
}

const redirecting = (location, status = 302) => replying('', { location }, status);

describe('a request', () => {
  it('gives the status, then the body; 400 and above is a failed call', async () => {
    shop.answer = replying(gzipSync('{"count":3}'), { 'content-encoding': 'gzip' });
    expect(await request({ url: '$SHOP_URL', method: null, select: '' })).toEqual({
      result: 'HTTP 200\n{"count":3}',
      error: null,
    });
    shop.answer = replying('No such query', {}, 400);
    expect(await request({ url: '${SHOP_URL}', select: 'a' })).toEqual({
      result: 'HTTP 400\nNo such query',
      error: 'HTTP 400 No such query',
    });
  });

  it('has declared variables filled in, each escaped for its place', async () => {
    let body = '';
    shop.answer = async (incoming, response) => {
      body = await text(incoming);
      response.end();
    };
    const query = 'query($id: ID) { a(id: $id) } $UNDECLARED $KEYS';
    await request({
      url: '${SHOP_URL}/q?key=$KEY',
      headers: { Authorization: 'Bearer ${KEY}', Host: 'x' },
      body: { query, key: '$KEY' },
    });
    expect(shop.requests).toMatchObject([
      {
        method: 'POST',
        url: `/api/q?key=${encodeURIComponent(KEY)}`,
        headers: { authorization: `Bearer ${KEY}`, 'content-type': 'application/json', host: new URL(shop.url).host },
      },
    ]);
    expect(JSON.parse(body)).toEqual({ query, key: KEY });
  });

  it("sends an address's credentials as basic authentication", async () => {
    await request({ url: '$SHOP_URL' }, {}, { SHOP_URL: shop.url.replace('//', '//me:p%40ss@') });
    expect(shop.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  });

  it('is trimmed by select, which does not hide a GraphQL error', async () => {
    shop.answer = replying('{"items":[{"id":1,"big":"x"},{"id":2}]}');
    expect((await request({ url: '$SHOP_URL', select: 'items[].id' })).result).toBe('HTTP 200\n[1,2]');
    expect((await request({ url: '$SHOP_URL', select: 'items[' })).error).toContain('select failed');
    shop.answer = replying('{"errors":[{"message":"No such field"}]}');
    expect((await request({ url: '$SHOP_URL', select: 'data.items' })).result).toContain('No such field');
  });

  it('is cut at the cap even if it never ends, and fails at the time-out', async () => {
    shop.answer = (_, response) => {
      const write = () => response.write('x'.repeat(2 ** 20));
      response.on('drain', write);
      write();
    };
    expect((await request({ url: '$SHOP_URL' }, { max_result_chars: 100 })).result).toMatch(
      /^HTTP 200\nx{91}\n\[cut at 100 .*select\]$/,
    );
    shop.answer = (_, response) => response.write('never ends');
    expect((await request({ url: '$SHOP_URL' }, { tool_timeout_seconds: 0.1 })).error).toBe(
      'http_request timed out after 0.1 s.',
    );
  });

  it.each([
    [{}, 'url'],
    ['{"url', 'not valid'],
    [{ url: '$SHOP_URL', method: 'FETCH' }, 'method'],
    [{ url: '${SHOP}/a' }, 'Variables: ${SHOP_URL}, ${KEY}'],
  ])('tells the model what is wrong with %j', async (args, cause) => {
    expect((await request(args)).error).toContain(cause);
  });
});

describe('origins', () => {
  it('are those of the variables and of allow_hosts', async () => {
    expect((await request({ url: stranger.url })).error).toContain('not an allowed origin');
    expect((await request({ url: `$OTHER_URL@${new URL(stranger.url).host}` })).error).toContain(
      'not an allowed origin',
    );
    expect(stranger.requests).toEqual([]);
    expect((await request({ url: stranger.url }, { allow_hosts: [new URL(stranger.url).host] })).error).toBeNull();
  });

  it.each([
    { url: '$OTHER_URL/?k=$KEY' },
    { url: '$OTHER_URL', headers: { k: '$KEY' } },
    { url: '$OTHER_URL', body: '$SHOP_URL' },
  ])("never get another skill's variables: %j", async (args) => {
    expect((await request(args, { allow_hosts: ['127.0.0.1'] })).error).toContain("another skill's origin");
    expect(other.requests).toEqual([]);
  });

  it('are checked on every redirect', async () => {
    shop.answer = redirecting(other.url);
    other.answer = redirecting(stranger.url);
    expect((await request({ url: '$SHOP_URL', headers: { 'x-key': '$KEY', accept: 'a/b' } })).error).toContain(
      'redirect was refused',
    );
    expect(stranger.requests).toEqual([]);
    expect([other.requests[0].headers['x-key'], other.requests[0].headers.accept]).toEqual([undefined, 'a/b']);
  });

  it("get no other skill's variables through a redirect's body or address", async () => {
    shop.answer = redirecting(other.url, 307);
    expect((await request({ url: '$SHOP_URL', body: '$KEY' })).error).toContain("another skill's origin");
    shop.answer = redirecting(`${other.url}/?key=${encodeURIComponent(KEY)}`);
    expect((await request({ url: '$SHOP_URL' })).error).toContain("another skill's origin");
    expect(other.requests).toEqual([]);
  });

  it('keep their headers on a redirect to themselves, five times at most', async () => {
    shop.answer = redirecting('/again', 303);
    expect((await request({ url: '$SHOP_URL', headers: { 'x-key': '$KEY' }, body: 'a' })).error).toContain(
      'more than 5 times',
    );
    expect(shop.requests.at(-1)).toMatchObject({ method: 'GET', url: '/again', headers: { 'x-key': KEY } });
  });
});

describe("a variable's value", () => {
  it('does not come back in an echo, whatever select does with it', async () => {
    shop.answer = replying(JSON.stringify({ key: KEY, self: `${shop.url}/api/2`, basic: btoa(KEY) }));
    expect((await request({ url: '$SHOP_URL' })).result).toBe(
      'HTTP 200\n{"key":"${KEY}","self":"${SHOP_URL}/2","basic":"${KEY}"}',
    );
    expect((await request({ url: '$SHOP_URL', select: 'reverse(key)' })).result).toBe('HTTP 200\n"}YEK{$"');
  });

  it('does not come back in an error, or in part at a cut', async () => {
    shop.answer = replying(`${'x'.repeat(83)}${KEY}${'x'.repeat(85)}${KEY}`, {}, 500);
    expect(JSON.stringify(await request({ url: '$SHOP_URL' }, { max_result_chars: 100 }))).not.toContain('dummy');
    shop.answer = (incoming) => incoming.destroy();
    expect((await request({ url: '$SHOP_URL' })).error).toMatch(/^The request failed: [A-Z_]+$/);
    expect((await request({ url: '$KEY' })).error).toContain('"${KEY}" is not an http');
  });
});
