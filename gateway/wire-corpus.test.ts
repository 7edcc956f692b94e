import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { corpusLines, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { useGateway } from '@/testing/gateway';

interface Recorded {
  id: string;
  request: { method: string; url: string; body: unknown };
  response: { status: number; content_type: string; body: string };
  expect: { model: string | null; input_tokens: number | null; text: string; tool_calls: object[] };
}

/** Cut at any byte: inside a character, a line break or a field's name. */
function splitAtRandom(bytes: Buffer, seed: number): Buffer[] {
  const cuts = fc.sample(fc.noBias(fc.nat(bytes.length)), { seed, numRuns: 12 }).toSorted((a, b) => a - b);
  return [0, ...cuts].map((start, index) => bytes.subarray(start, cuts[index]));
}

describeCorpus('recorded provider traffic', () => {
  useTestDatabase();
  const rig = useGateway();

  it.each(['openai-chat', 'openai-responses', 'anthropic-messages', 'gemini'])(
    'passes and is stored: %s',
    async (dialect) => {
      const exchanges = corpusLines<Recorded>('wire', `${dialect}.jsonl`);
      for (const [index, { id, request, response }] of exchanges.entries()) {
        const { pathname, search } = new URL(request.url);
        const body = JSON.stringify(request.body);
        let received = '';
        rig.upstream.answer = async (incoming, outgoing) => {
          received = `${incoming.url} ${await buffer(incoming)}`;
          outgoing.writeHead(response.status, { 'content-type': response.content_type });
          for (const piece of splitAtRandom(Buffer.from(response.body), index)) {
            outgoing.write(piece);
            await setImmediate();
          }
          outgoing.end();
        };
        const headers = { 'x-skillgauge-project': id };
        const answer = await rig.call(`/mock${pathname}${search}`, { method: request.method, body, headers });
        expect(received, id).toBe(`${pathname}${search} ${body}`);
        expect([answer.status, answer.headers['content-type'], answer.text], id).toEqual([
          response.status,
          response.content_type,
          response.body,
        ]);
      }

      const captures = await rig.captures(exchanges.length);
      for (const { id, response, expect: expected } of exchanges) {
        // Where the provider reported no usage, a reply with content has an estimate.
        const { model, text, tool_calls } = expected;
        const known =
          expected.input_tokens === null ? { model, text, tool_calls } : { ...expected, usage_estimated: false };
        const capture = captures.find(({ project }) => project === id);
        expect.soft(capture, id).toMatchObject({ ...known, status: response.status, partial: false });
        if (expected.input_tokens === null)
          expect.soft(capture?.usage_estimated, id).toBe(capture?.input_tokens !== null);
      }
    },
  );
});
