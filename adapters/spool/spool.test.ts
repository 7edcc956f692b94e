import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '@/testing/temp-folder';
import { decodeFrames, encodeFrame } from './frames';
import { readSegment } from './segment-files';
import { Spool } from './spool';

const frame = (facts: string) => encodeFrame(facts, [Buffer.from('asked')], [Buffer.from('answered')]);

describe('frames', () => {
  const bytes = fc.uint8Array().map((array) => Buffer.from(array));
  const facts = fc.string({ unit: 'grapheme', minLength: 1 });
  const calls = fc.array(fc.tuple(facts, fc.array(bytes), fc.array(bytes)), { minLength: 1 });

  it('give back what was written, and all but the one that was torn or damaged', () => {
    const property = fc.property(calls, fc.nat(), fc.nat(), fc.boolean(), (written, which, where, torn) => {
      const encoded = written.map((call) => Buffer.concat(encodeFrame(...call)));
      const frames = written.map(([facts, sent, got]) => ({
        facts,
        request: Buffer.concat(sent),
        response: Buffer.concat(got),
      }));
      expect(decodeFrames(Buffer.concat(encoded))).toEqual({ frames, damagedBytes: 0 });

      const index = which % encoded.length;
      const victim = encoded[index] as Buffer;
      const at = where % victim.length;
      const damaged = torn ? victim.subarray(0, at) : victim.fill(victim.readUInt8(at) ^ 0x10, at, at + 1);
      const rest = { frames: frames.toSpliced(index, 1), damagedBytes: damaged.length };
      // A frame that lacks only a last 0xff is completed by the next one's marker.
      fc.pre(!torn || victim.at(-1) !== 0xff);
      expect(decodeFrames(Buffer.concat(encoded.with(index, damaged)))).toEqual(rest);
    });
    fc.assert(property, { seed: 1 });
  });

  it('pass over one without facts, which stands for a deleted call and is no damage', () => {
    const read = decodeFrames(Buffer.concat(['first', '', 'last'].flatMap(frame)));
    expect(read).toMatchObject({ frames: [{ facts: 'first' }, { facts: 'last' }], damagedBytes: 0 });
  });
});

describe('Spool', () => {
  async function open(root: string, maxBytes = 1e6) {
    const problems: string[] = [];
    const spool = new Spool({ root, maxBytes, onSegment: () => {}, onProblem: (problem) => problems.push(problem) });
    await spool.open();
    onTestFinished(() => spool.close());
    return Object.assign(spool, { problems });
  }

  async function factsIn(spool: Spool) {
    const segments = await Promise.all(spool.segments.map(({ path }) => readSegment(path)));
    return segments.flatMap(({ frames }) => frames.map(({ facts }) => facts));
  }

  it('turns calls away while it is full, and takes them again once there is room', async () => {
    const spool = await open(tempFolder(), 70);
    for (const facts of ['a', 'b', 'c']) spool.append(frame(facts));
    spool.flush();
    expect([await factsIn(spool), spool.losses.total.count]).toEqual([['a', 'b'], 1]);
    await spool.remove(spool.segments);
    spool.append(frame('d'));
    spool.flush();
    expect([await factsIn(spool), readdirSync(spool.folder).length]).toEqual([['d'], 1]);
  });

  it("leaves a running gateway's segments alone, and takes them once it has gone", async () => {
    const root = tempFolder();
    const first = await open(root);
    first.append(frame('a'));
    first.flush();
    const second = await open(root);
    expect(second.waiting).toBe(0);
    await first.close();
    await vi.waitFor(async () => expect(await factsIn(second)).toEqual(['a']), 10_000);
  });

  it('takes over, in order, from a gateway on another machine only after it has fallen silent', async () => {
    const root = tempFolder({ 'stray file': '' });
    const other = join(root, 'elsewhere-1-0');
    mkdirSync(other);
    for (const time of ['2', '1']) writeFileSync(join(other, `${time}-0-1.calls`), Buffer.concat(frame(time)));
    const soon = new Date(Date.now() + 60_000);
    utimesSync(other, soon, soon);
    const spool = await open(root);
    expect(spool.waiting).toBe(0);
    utimesSync(other, 0, 0);
    await vi.waitFor(async () => expect(await factsIn(spool)).toEqual(['1', '2']), 10_000);
  });

  it('has a call on disk as soon as it is appended', async () => {
    const spool = await open(tempFolder());
    spool.append(frame('a'));
    const [name = ''] = readdirSync(spool.folder);
    expect(decodeFrames(readFileSync(join(spool.folder, name))).frames).toMatchObject([{ facts: 'a' }]);
  });

  it('keeps what it appends to a file that another gateway has taken away', async () => {
    const spool = await open(tempFolder());
    spool.append(frame('a'));
    rmSync(spool.folder, { recursive: true });
    spool.append(frame('b'));
    spool.flush();
    expect(await factsIn(spool)).toEqual(['a', 'b']);
  });

  it('says when it cannot write, and writes once it can', async () => {
    const spool = await open(tempFolder());
    rmSync(spool.folder, { recursive: true });
    spool.append(frame('a'));
    spool.flush();
    expect([spool.problems, spool.waiting]).toEqual([[expect.stringContaining('ENOENT')], 1]);
    await vi.waitFor(async () => expect(await factsIn(spool)).toEqual(['a']), 10_000);
  });
});
