import type { TransactionSql } from 'postgres';
import { copyRows } from '@/db/copy-rows';
import { skillLoads } from '@/db/schema/skill-loads';
import type { PreparedCapture } from './prepared-capture';

export function writeSkillLoads(tx: TransactionSql, captures: PreparedCapture[]): Promise<void> {
  const rows = captures.flatMap(({ row: { id, team, timestamp }, loads }) =>
    loads.map(({ skill, prompt }) => ({ capture_id: id, team, timestamp, skill, prompt })),
  );
  return copyRows(tx, skillLoads, rows);
}
