// CPU time of each pure step of ingest, over the recorded traffic: CORPUS_DIR=… npx tsx bench/reading.ts
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCapture } from '@/core/captures/read-capture';
import { splitContext } from '@/core/context/split-context';
import { priceCall } from '@/core/prices/price-call';
import { DIALECT_NAMES } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { maskSecrets } from '@/core/secrets/mask';

const ROUNDS = 30;

const corpus = process.env.CORPUS_DIR;
if (!corpus) throw new Error('Set CORPUS_DIR to the folder of recorded traffic.');

function microsecondsEach<T>(items: T[], step: (item: T) => unknown): number {
  const round = (): void => {
    for (const item of items) step(item);
  };
  for (let warmUp = 0; warmUp < ROUNDS; warmUp++) round();
  const start = process.cpuUsage();
  for (let timed = 0; timed < ROUNDS; timed++) round();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / ROUNDS / items.length;
}

const records = DIALECT_NAMES.map((name) => join(corpus, 'wire', `${name}.jsonl`))
  .filter(existsSync)
  .flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))
  .map((line): CaptureRecord => {
    const { request, response } = JSON.parse(line);
    return { request, response };
  });
const lines = records.map((record) => JSON.stringify(record));
const captures = records.map(readCapture);
const bytes = Buffer.byteLength(lines.join('')) / lines.length;
const masking = microsecondsEach(lines, maskSecrets);

console.log(`${records.length} records of ${Math.round(bytes)} bytes on average`);
console.log(`mask   ${masking.toFixed(1)} µs (${Math.round(bytes / masking)} MB/s)`);
// A copy, since a record's folded stream is remembered.
console.log(`read   ${microsecondsEach(records, (record) => readCapture({ ...record })).toFixed(1)} µs`);
console.log(
  `price  ${microsecondsEach(
    captures.flatMap(({ exchanges }) => exchanges),
    (call) => priceCall(call, {}),
  ).toFixed(1)} µs`,
);
console.log(`split  ${microsecondsEach(captures, splitContext).toFixed(1)} µs`);
