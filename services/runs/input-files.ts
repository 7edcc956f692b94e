import { and, eq, inArray, type SQL } from 'drizzle-orm';
import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { db } from '@/db/client';
import { inputFiles } from '@/db/schema/input-files';
import { ensureTeam } from '@/services/teams/ensure-team';

/** For one statement. Postgres takes and gives bytes as text of twice their size. */
const BATCH = { files: 500, bytes: 16 * 1024 * 1024 };

const among = (team: string, hashes: string[]): SQL | undefined =>
  and(eq(inputFiles.team, team), inArray(inputFiles.hash, hashes));

/** Stores the files that a benchmark copies into its trials, and gives the benchmark with their hashes. */
export async function pinInputFiles(team: string, source: BenchmarkFile): Promise<Benchmark> {
  if (copiesOf(source.benchmark).length === 0) return source.benchmark;
  const { pinned, contents } = await (await import('@/adapters/files/benchmark-inputs')).readBenchmarkInputs(source);
  await ensureTeam(team);
  const stored = await db()
    .select({ hash: inputFiles.hash })
    .from(inputFiles)
    .where(among(team, [...contents.keys()]));
  for (const { hash } of stored) contents.delete(hash);
  // In one order, so that two commands which store the same files cannot deadlock.
  const rows = [...contents]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([hash, content]) => ({ team, hash, content: Buffer.from(content) }));
  while (rows.length > 0) {
    let bytes = 0;
    const count = rows.findIndex(({ content }, index) => {
      bytes += content.length;
      return index === BATCH.files || (index > 0 && bytes > BATCH.bytes);
    });
    await db()
      .insert(inputFiles)
      .values(rows.splice(0, count < 0 ? rows.length : count))
      .onConflictDoNothing();
  }
  return { ...source.benchmark, pinned_files: pinned };
}

/** The content of a run's pinned files, by hash. */
export async function loadInputFiles(team: string, benchmark: Benchmark): Promise<Map<string, Uint8Array>> {
  const files = copiesOf(benchmark).flatMap(({ from }) => benchmark.pinned_files?.[from] ?? []);
  const hashes = [...new Set(files.map(({ hash }) => hash))];
  const rows = hashes.length === 0 ? [] : await db().select().from(inputFiles).where(among(team, hashes));
  return new Map(rows.map(({ hash, content }) => [hash, content]));
}
