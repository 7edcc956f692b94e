import { resolve } from 'node:path';
import type { Connector } from '@/core/connectors/connector';
import type { JsonObject } from '@/core/json';

export const CLIENTS = ['claude', 'codex', 'gemini'] as const;
export type Client = (typeof CLIENTS)[number];

export interface Setting {
  /** The workspace, where the registry's commands run. */
  workspace: string;
  /** Where the client will be started. */
  cwd: string;
  has_shell: boolean;
  /** Only `launch` can give the client a variable of its own. Returns the name of one that holds this text, filled in. */
  carry?(wanted: string, text: string): string;
}

/** A connector as an entry of one client's config, or the reason why that client cannot use it. */
export type Translator = (name: string, connector: Connector, setting: Setting) => JsonObject | string;

/** Where its command runs. A folder that starts with a variable is left to the client, which knows the value. */
export function folderOf({ cwd = '.' }: Connector, { workspace }: Setting): string {
  return cwd.startsWith('$') ? cwd : resolve(workspace, cwd);
}
