import { asObject, asText } from '@/core/json';
import { type CaptureRecord, isLog } from '@/core/records/record';

/** Where an agent's session began. */
export interface Checkout {
  folder: string;
  /** The repository's name, where the log's git remote or the folder itself has told it. */
  repository?: string;
}

/** Tools that keep the worktrees of all repositories in one place, by how many folders lie before the repository's name. */
const SHARED_WORKTREES: [RegExp, number][] = [
  [/\/\.codex\/worktrees\//, 1],
  [/\/conductor\/workspaces\//, 0],
];
/** `REPO/.worktrees/NAME`, `REPO/.claude/worktrees/NAME`, `REPO.worktrees/NAME` and the like. */
const WORKTREES = /(?:\/\.[^/]+)?\/(?:\.?(?:git-)?worktrees?|\.trees|\.?wt|\.conductor)\/|[._-]worktrees\//;
/** A home folder, or a folder for all of someone's code. The folder of worktrees in it serves many repositories. */
const NO_REPOSITORY =
  /^(?:[A-Z]:)?(?:\/root|\/tmp|(?:\/mnt\/\w)?\/(?:Users|home)\/[^/]+)?$|\/(?:code|dev|Developer|Documents|git|projects|repos|Repositories|src|work|workspaces?)$/i;

const namesIn = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);

/** `shop` for `git@example.com:team/shop.git`. The owner is left out, so that forks and folders give the same name. */
export function repositoryName(remote: string): string | undefined {
  const path = remote
    .trim()
    .replace(/[?#].*/, '')
    .replace(/^\w+:\/\/[^/]*|^[^/\\]*:/, '');
  return namesIn(path.replace(/\.git[\\/]*$/, '')).at(-1);
}

/** The repository that a folder is likely to be, going by its path alone, on any system. */
export function projectOfFolder(folder: string): string | undefined {
  const path = folder.replaceAll('\\', '/');
  const after = ({ index, 0: found }: RegExpExecArray): string[] => namesIn(path.slice(index + found.length));
  for (const [layout, skipped] of SHARED_WORKTREES) {
    const found = layout.exec(path);
    const name = found && after(found)[skipped];
    if (name) return name;
  }
  const worktrees = WORKTREES.exec(path);
  if (!worktrees) return namesIn(path).at(-1);
  const before = path.slice(0, worktrees.index);
  return NO_REPOSITORY.test(before) && after(worktrees)[0] ? after(worktrees)[0] : namesIn(before).at(-1);
}

export function checkoutOf(cwd: unknown, remote?: unknown): Checkout | undefined {
  const folder = asText(cwd) ?? '';
  const repository = repositoryName(asText(remote) ?? '');
  if (repository) return { folder, repository };
  return namesIn(folder).length > 0 ? { folder } : undefined;
}

export function projectLabels(checkout: Checkout | undefined): Pick<CaptureRecord, 'project' | 'checkout'> {
  return { project: checkout && (checkout.repository ?? projectOfFolder(checkout.folder)), checkout };
}

export function checkoutIn({ origin = 'upload', checkout }: CaptureRecord): Checkout | undefined {
  const { folder, repository } = asObject(checkout);
  if (!isLog(origin) || typeof folder !== 'string') return undefined;
  return { folder, repository: asText(repository) ?? undefined };
}

/** The names that this call's project may have been given for want of a label. */
export function guessedProjects(record: CaptureRecord | undefined): string[] {
  const checkout = record && checkoutIn(record);
  if (!checkout) return [];
  const { folder, repository } = checkout;
  return [repository, projectOfFolder(folder), namesIn(folder).at(-1)].flatMap((name) => name ?? []);
}

const ABSOLUTE_PATH = /(?<![\w.:/\\~-])(?:[A-Z]:)?(?:(?:\/|\\{1,2})[^\s"'`<>|;:,()\\/*]+){2,40}/g;

/** The folder of this name that the absolute paths in some JSON texts lead through most often. */
export function folderNamed(name: string, texts: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const path of texts.flatMap((text) => text.match(ABSOLUTE_PATH) ?? [])) {
    const names = namesIn(path);
    const depth = names.indexOf(name) + 1;
    const folder = `${/^[A-Z]:/.test(path) ? '' : '/'}${names.slice(0, depth).join('/')}`;
    if (depth > 0) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
