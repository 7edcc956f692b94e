import { resolve } from 'node:path';
import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import type { SkillEntry } from '@/core/benchmarks/skill-entry';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { assertOpenTo } from '@/services/access/ownership';
import { findSkillVersion } from '@/services/skills/get-version';
import { recordSkillVersion } from '@/services/skills/record-version';

interface Place {
  team: string;
  /** The benchmark's, which paths are relative to. */
  folder: string;
}

/** One after another, so that version numbers follow the order of the calls. */
export async function recordSkills(
  actor: Actor,
  { skills }: BenchmarkFile,
  team: string,
  onDisk: boolean,
): Promise<SkillVersion[]> {
  const versions: SkillVersion[] = [];
  for (const { snapshot, path } of skills) {
    versions.push(
      await recordSkillVersion(actor, snapshot, { team, path: onDisk ? path : undefined, from_disk: true }),
    );
  }
  return versions;
}

/** The `versions` that a benchmark wants run beside a skill. Those that it names by number are stored already. */
export async function readOtherVersions(
  actor: Actor,
  entry: SkillEntry,
  name: string,
  { team, folder }: Place,
): Promise<Array<SkillVersion | SkillSnapshot>> {
  const found: Array<SkillVersion | SkillSnapshot> = [];
  for (const { version, ref, path = entry.path } of entry.versions) {
    if (version !== undefined) {
      found.push(await findSkillVersion(actor, { name, version, team }));
      continue;
    }
    const file = resolve(folder, path);
    await assertOpenTo(actor, team, [file]);
    const snapshot = await (ref === undefined
      ? readSkillFolder(file, name)
      : (await import('@/adapters/git/read-at-ref')).readSkillAtRef(file, ref, name));
    found.push(snapshot);
  }
  return found;
}

/** Stores them, without making any of them current. */
export async function pinOtherVersions(
  actor: Actor,
  entry: SkillEntry,
  name: string,
  place: Place,
): Promise<SkillVersion[]> {
  const pinned: SkillVersion[] = [];
  for (const skill of await readOtherVersions(actor, entry, name, place)) {
    pinned.push('id' in skill ? skill : await recordSkillVersion(actor, skill, { team: place.team, from_disk: true }));
  }
  return pinned;
}
