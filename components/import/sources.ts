import { hasImportableName, isSkippedName } from '@/core/importers/folder-files';

/** One thing that was dropped or picked: a file, or a folder with the files in it that may hold captures. */
export interface Source {
  name: string;
  folder: boolean;
  files: { path: string; file: File }[];
}

export function fileSource(file: File): Source {
  return { name: file.name, folder: false, files: [{ path: file.name, file }] };
}

function folderSource(name: string, files: Source['files']): Source {
  const wanted = files.filter(({ path }) => hasImportableName(path) && !path.split('/').slice(1).some(isSkippedName));
  return { name, folder: true, files: wanted.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

export function pickedFolder(files: File[]): Source {
  const paths = files.map((file) => ({ path: file.webkitRelativePath, file }));
  return folderSource(paths[0]?.path.split('/')[0] ?? 'Folder', paths);
}

async function filesBelow(entry: FileSystemEntry): Promise<Source['files']> {
  if (entry.isFile) {
    if (!hasImportableName(entry.name)) return [];
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Source['files'][] = [];
  // A reader hands over a hundred entries at a time, and none at the end.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.filter(({ name }) => !isSkippedName(name)).map(filesBelow))));
  }
}

/** Call it during the drop: afterwards the browser has emptied the list. */
export function droppedSources(items: DataTransferItemList): Promise<Source[]> {
  const sources = [...items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!file) return [];
    if (!entry?.isDirectory) return fileSource(file);
    // Sent as a file, a folder that cannot be listed gets a row that says so.
    return filesBelow(entry).then(
      (files) => folderSource(entry.name, files),
      () => fileSource(file),
    );
  });
  return Promise.all(sources);
}
