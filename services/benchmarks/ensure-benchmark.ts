import { eq } from 'drizzle-orm';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import { asUuid, digest } from '@/core/digest';
import { storableLabel } from '@/core/label';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { ensureTeam } from '@/services/teams/ensure-team';

export interface BenchmarkIdentity {
  team: string;
  /** Null for imported runs, which have one history a project. */
  path: string | null;
  project: string | null;
}

export function benchmarkId({ team, path, project }: BenchmarkIdentity): string {
  return asUuid(digest(JSON.stringify(path === null ? [team, null, project] : [team, path])));
}

/** Makes the row if it is new, and returns its id. The caller has checked that its actor may name the team. */
export async function ensureBenchmark(identity: BenchmarkIdentity): Promise<string> {
  const id = benchmarkId(identity);
  const path = identity.path && storableText(identity.path);
  const project = identity.project && storableLabel(identity.project);
  await ensureTeam(identity.team);
  await db()
    .insert(benchmarks)
    .values({ id, team: identity.team, path, project })
    .onConflictDoUpdate({ target: benchmarks.id, set: { project } });
  return id;
}

export async function benchmarkIdOfFile(team: string, file: string): Promise<string> {
  return benchmarkId({ team, path: await benchmarkPath(file), project: null });
}

/** Relative to the workspace, if it lies there. Null for imported runs, and where there is no benchmark. */
export async function storedPathOf(id: string | null): Promise<string | null> {
  const [row] = id ? await db().select({ path: benchmarks.path }).from(benchmarks).where(eq(benchmarks.id, id)) : [];
  return row?.path ?? null;
}
