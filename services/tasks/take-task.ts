import { randomUUID } from 'node:crypto';
import { and, eq, not, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable, PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { PausedKind } from '@/core/backup/paused-work';
import { RunStop } from '@/core/runs/run-stop';
import { type Database, db, type Transaction } from '@/db/client';
import { eitherSignal, isBeating, keepBeating } from './heartbeat';
import { notPaused } from './paused';

/** A table each of whose rows is a piece of long work, such as a proposal or a loop. */
export type TaskTable = PgTable & { executor: PgColumn; heartbeat_at: PgColumn };

/** A live process is at work on the row. */
export function isHeld(table: TaskTable): SQL<boolean> {
  return sql`(${table.executor} is not null and ${isBeating(table.heartbeat_at)})`;
}

/** The row is the workers' to do, no live process is at it, and no restore has paused it. */
export function awaitsWorker(table: TaskTable & { id: PgColumn; for_workers: PgColumn }, kind: PausedKind): SQL {
  return sql`${table.for_workers} and not ${isHeld(table)} and ${notPaused(kind, table.id)}`;
}

export interface Task<Table extends TaskTable> {
  /** As it stood when the task was taken. */
  row: Table['$inferSelect'];
  /** Aborts with the caller's signal, on a cancel, and once the task is no longer this process's. */
  signal: AbortSignal;
  /** Stores a step. Throws an `interrupted` `RunStop` if the task is no longer this process's. */
  save(changes: PgUpdateSetSource<Table>, within?: Transaction): Promise<void>;
  release(changes?: PgUpdateSetSource<Table>): Promise<void>;
}

interface TaskOptions<Table extends TaskTable> {
  /** Holds for as long as there is work to do on the row. */
  unfinished?: SQL;
  /** Holds once someone has asked for the work to be wound up. */
  cancelled?: SQL;
  /** Stored as the task is taken. */
  changes?: PgUpdateSetSource<Table>;
  signal?: AbortSignal;
}

/**
 * Starts this process's work on a row; null if it is finished, or a live process is at it. A command has no lock from
 * the queue, and a frozen worker does not know that it has lost its lock, so the row itself says who may store steps.
 */
export async function takeTask<Table extends TaskTable>(
  table: Table,
  isRow: SQL | undefined,
  { unfinished, cancelled = sql`false`, ...options }: TaskOptions<Table> = {},
): Promise<Task<Table> | null> {
  const executor = randomUUID();
  const isOwn = and(isRow, eq(table.executor, executor));
  const update = (changes: object, condition: SQL | undefined, within: Database | Transaction = db()) =>
    within
      .update(table as PgTable)
      .set({ heartbeat_at: sql`now()`, ...changes })
      .where(condition);

  const isFree = and(isRow, unfinished, not(isHeld(table)));
  const [row] = await update({ ...options.changes, executor }, isFree).returning();
  if (!row) return null;

  const stopper = new AbortController();
  async function save(changes: object, within?: Transaction): Promise<void> {
    const [held] = await update(changes, and(isOwn, unfinished), within).returning({ cancelled });
    if (held?.cancelled) stopper.abort(new RunStop('cancelled', 'It was cancelled.'));
    if (held) return;
    const lost = new RunStop('interrupted', 'Another process has ended the work, or taken it over.');
    stopper.abort(lost);
    throw lost;
  }

  await save({});
  const stopBeating = keepBeating(() => save({}));
  return {
    row: row as Table['$inferSelect'],
    signal: eitherSignal(stopper.signal, options.signal),
    save,
    async release(changes) {
      stopBeating();
      await update({ ...changes, executor: null, heartbeat_at: null }, isOwn);
    },
  };
}
