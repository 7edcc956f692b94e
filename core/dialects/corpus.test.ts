import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { splitContext } from '@/core/context/split-context';
import type { Capture } from '@/core/records/capture';
import { maskSecrets } from '@/core/secrets/mask';
import { withStreamsMasked } from '@/core/storage/mask-stream';
import { corpusLines, corpusPath, describeCorpus, RECORDED_DIALECTS } from '@/testing/corpus';
import { readWire } from './wire';

interface Recorded {
  id: string;
  dialect: string;
  request: { url: string; body: unknown };
  response: { status: number; body: string };
  tags: string[];
  expect: object;
}

function reading({ model, usage, usage_estimated, tool_calls, text }: Capture) {
  const reported = usage_estimated ? null : usage;
  return {
    model,
    input_tokens: reported?.input_tokens ?? null,
    cache_read_tokens: reported?.cache_read_tokens ?? null,
    cache_write_tokens: reported?.cache_write_tokens ?? null,
    output_tokens: reported?.output_tokens ?? null,
    reasoning_tokens: reported?.reasoning_tokens ?? null,
    tool_calls: tool_calls.map((call) => ({ name: call.name, arguments: call.arguments })),
    text,
  };
}

describeCorpus('recorded provider traffic', () => {
  const exchanges = RECORDED_DIALECTS.flatMap((name) => corpusLines<Recorded>('wire', `${name}.jsonl`));

  it.each(exchanges)('reads $id', ({ request, response, dialect, tags, expect: expected }) => {
    const record = { request, response };
    const capture = readCapture(record);
    expect(reading(capture)).toEqual(expected);
    expect(capture.failure !== null).toBe(tags.includes('error') || tags.includes('error-in-stream'));
    expect(splitContext(capture).reduce((sum, block) => sum + block.tokens, 0)).toBe(capture.usage?.input_tokens ?? 0);

    const masked = JSON.parse(maskSecrets(JSON.stringify(withStreamsMasked(record))));
    expect(reading(readCapture(masked))).toEqual(expected);

    const whole = JSON.stringify(readWire(record).response);
    expect(readCapture({ request, response: { ...response, body: whole } })).toEqual(capture);

    if (response.status !== 200) return;
    const bare = readCapture({ request: request.body, response: response.body });
    expect(bare.exchanges[0]?.dialect).toBe(dialect);
    expect(bare.usage).toEqual(capture.usage);
  });

  it('pairs every tool call of the τ-bench conversations, and finds the failed ones', () => {
    const runs: { traj: unknown[] }[] = JSON.parse(
      gunzipSync(readFileSync(corpusPath('tau', 'tau1-airline-gpt-4o.json.gz'))).toString(),
    );
    const calls = runs.flatMap(({ traj }) => readCapture({ messages: traj }).tool_calls);
    expect(calls.filter((call) => call.result !== null)).toHaveLength(1164);
    expect(calls.filter((call) => call.error !== null)).toHaveLength(73);
  });
});
