import { declaredOwners } from '@/adapters/files/file-owners';
import { type FoundFile, findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import { findTeams } from '@/services/team-named';

/** The team that a name in `skillgauge.yaml` means. One that could mean two is left as it is, and so is neither's. */
export async function declaredTeam(name: string): Promise<string> {
  const [team, other] = await findTeams(name);
  return other === undefined ? team : name;
}

/** For each path, the team that `skillgauge.yaml` gives it to; null where it names none. */
export async function ownersOf(paths: string[]): Promise<(string | null)[]> {
  const owners = await declaredOwners(paths);
  const teams = new Map<string | null, string>();
  for (const name of new Set(owners)) if (name !== null) teams.set(name, await declaredTeam(name));
  return owners.map((name) => teams.get(name) ?? null);
}

export async function ownerOf(path: string): Promise<string | null> {
  return (await ownersOf([path]))[0] ?? null;
}

/** Whether a team may use a file: its own, or one that no team owns. */
export async function isOpenTo(team: string, path: string): Promise<boolean> {
  return ((await ownerOf(path)) ?? team) === team;
}

/** The workspace's benchmark files, each with its owner. */
export async function findOwnedBenchmarks(): Promise<(FoundFile & { owner: string | null })[]> {
  const files = await findBenchmarkFiles();
  const owners = await ownersOf(files.map(({ path }) => path));
  return files.map((file, index) => ({ ...file, owner: owners[index] ?? null }));
}
