import { globSync } from 'tinyglobby';
import { type InputFile, listInputFiles } from '@/adapters/files/input-files';
import { CLIENT_NAMES, clientFolders } from './client-folders';

export interface AgentLogs {
  title: string;
  folder: string;
  files: InputFile[];
}

/** The logs of each coding client on this machine, also of those that have none. */
export function findAgentLogs(): AgentLogs[] {
  return CLIENT_NAMES.map(clientFolders).map(({ title, home, logs }) => {
    const paths = globSync(logs, { cwd: home, absolute: true, expandDirectories: false }).sort();
    return { title, folder: home, files: listInputFiles(paths, true).map((file) => ({ ...file, in_folder: true })) };
  });
}

export function listAgentLogs(): InputFile[] {
  return findAgentLogs().flatMap(({ files }) => files);
}
