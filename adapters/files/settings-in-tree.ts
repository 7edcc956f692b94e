import { join } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { SETTINGS_FILE, type Settings, settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import type { FileTree } from './file-tree';

/** The workspace's settings as a commit has them, or null if they cannot be read. */
export async function settingsIn(tree: FileTree): Promise<Settings | null> {
  const entry = await tree.find(join(workspaceRoot(), SETTINGS_FILE));
  try {
    return readYaml(entry ? new TextDecoder().decode(await tree.read(entry)) : '', SETTINGS_FILE, settingsSchema);
  } catch {
    return null;
  }
}
