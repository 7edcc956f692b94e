import { posix } from 'node:path';
import { z } from 'zod';
import { digest } from '@/core/digest';
import { filePath } from './skill-entry';

/** A file or folder beside the benchmark, and the path that it gets in the trial's folder. */
export interface FileCopy {
  from: string;
  /** `.` for the folder itself, which then takes a folder's content, or a file under its own name. */
  to: string;
}

/** A file whose text stands in the benchmark itself. */
export interface InlineFile {
  to: string;
  content: string;
}

export type InputFile = FileCopy | InlineFile;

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

const placedSchema = z
  .strictObject({
    from: filePath.optional(),
    to: pathInFolder,
    content: z.string().optional().describe('The text of the file, in place of "from"'),
  })
  .refine(({ from, content }) => (from === undefined) !== (content === undefined), 'give one of "from" and "content"')
  .refine(({ to, content }) => content === undefined || !/(?:^|\/)\.{0,2}$/.test(to), {
    path: ['to'],
    message: 'give the name of a file',
  })
  .transform((file) => file as InputFile);

export const filesSchema = z
  .union([filePath, z.array(z.union([filePath, placedSchema]))])
  .transform((files): InputFile[] =>
    typeof files === 'string'
      ? [{ from: files, to: '.' }]
      : files.map((entry) => (typeof entry === 'string' ? listedCopy(entry) : entry)),
  );

/** Where each pinned file of `copies` goes in the trial's folder. Of two with one path, the later stays. */
export function placeFiles(
  copies: readonly InputFile[],
  pinned: PinnedFiles = {},
): (PinnedFile & { content?: string })[] {
  const placed = copies.flatMap((copy): ReturnType<typeof placeFiles> => {
    if ('content' in copy) {
      const { to, content } = copy;
      return [{ path: posix.normalize(to), hash: digest(content), content, executable: content.startsWith('#!') }];
    }
    const { from, to } = copy;
    const intoFolder = to === '.' || to.endsWith('/');
    return (pinned[from] ?? []).map((file) => ({
      ...file,
      path: posix.join(to, file.path || (intoFolder ? posix.basename(from) : '')),
    }));
  });
  return [...new Map(placed.map((file) => [file.path, file])).values()];
}
