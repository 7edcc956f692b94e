import { z } from 'zod';
import { plural } from '@/core/format/number';

const layoutSchema = z.object({ name: z.string(), columns: z.array(z.object({ name: z.string(), type: z.string() })) });

/** What a backup says of itself, ahead of its tables. None of it is ever put into SQL. */
export const manifestSchema = z.object({
  version: z.string(),
  /** The newest migration of the database that it was taken from. */
  schema: z.number(),
  created_at: z.iso.datetime(),
  counts: z.object({ teams: z.int(), captures: z.int(), runs: z.int(), skills: z.int(), users: z.int() }),
  tables: z.array(layoutSchema),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Layout = z.infer<typeof layoutSchema>;

export interface BackupReport extends Pick<Manifest, 'version' | 'created_at'> {
  file: string;
  bytes: number;
  counts: Manifest['counts'];
}

export function describeCounts({ teams, captures, runs, skills, users }: Manifest['counts']): string {
  const parts = [plural(captures, 'capture'), plural(runs, 'run'), plural(skills, 'skill'), plural(teams, 'team')];
  return `${parts.join(', ')} and ${plural(users, 'account')}`;
}
