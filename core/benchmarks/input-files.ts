import { posix } from 'node:path';
import { z } from 'zod';
import { filePath } from './skill-entry';

/** A file or folder beside the benchmark, and the path that it gets in the trial's folder. */
export interface FileCopy {
  from: string;
  /** `.` for the folder itself, which then takes a folder's content, or a file under its own name. */
  to: string;
}

/** One file of a `FileCopy` as a run pinned it. Its content is stored under its hash. */
export interface PinnedFile {
  /** Relative to `from`; empty where that is the file itself. An empty folder's ends in a slash, and has no hash. */
  path: string;
  hash: string;
  executable?: boolean;
}

/** By `from`. */
export type PinnedFiles = Record<string, PinnedFile[]>;

export const pathInFolder = filePath.refine(
  (path) => !posix.isAbsolute(path) && posix.normalize(path).split('/')[0] !== '..',
  "give a path inside the trial's folder, such as out/report.txt",
);

function listedCopy(from: string): FileCopy {
  const name = posix.basename(from);
  return { from, to: name === '..' ? '.' : name };
}

export const filesSchema = z
  .union([filePath, z.array(z.union([filePath, z.strictObject({ from: filePath, to: pathInFolder })]))])
  .transform((files): FileCopy[] =>
    typeof files === 'string'
      ? [{ from: files, to: '.' }]
      : files.map((entry) => (typeof entry === 'string' ? listedCopy(entry) : entry)),
  );

/** Where each pinned file of `copies` goes in the trial's folder. Of two with one path, the later stays. */
export function placeFiles(copies: readonly FileCopy[], pinned: PinnedFiles = {}): PinnedFile[] {
  const placed = copies.flatMap(({ from, to }) =>
    (pinned[from] ?? []).map((file) => {
      const intoFolder = to === '.' || to.endsWith('/');
      return { ...file, path: posix.join(to, file.path || (intoFolder ? posix.basename(from) : '')) };
    }),
  );
  return [...new Map(placed.map((file) => [file.path, file])).values()];
}
