// Where the coding clients on this machine keep their settings, skills and logs.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const CLIENT_NAMES = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

export interface ClientFolders {
  title: string;
  /** It exists once the client has been used. */
  home: string;
  skills: string;
  /** Patterns below `home`. The rest of it holds sign-ins, caches and copies of the user's projects. */
  logs: string[];
}

function fromVariable(name: string, ...fallback: string[]): string {
  return resolve(process.env[name] || join(homedir(), ...fallback));
}

export function clientFolders(client: ClientName): ClientFolders {
  switch (client) {
    case 'claude': {
      const home = fromVariable('CLAUDE_CONFIG_DIR', '.claude');
      const logs = ['projects/**/*.jsonl', '!projects/*/**/{memory,tool-results}/**', '!projects/**/journal.jsonl'];
      return { title: 'Claude Code', home, skills: join(home, 'skills'), logs };
    }
    case 'codex': {
      const logs = ['{sessions,archived_sessions}/**/rollout-*.{jsonl,jsonl.zst}'];
      const skills = join(homedir(), '.agents', 'skills');
      return { title: 'Codex', home: fromVariable('CODEX_HOME', '.codex'), skills, logs };
    }
    case 'gemini': {
      const home = join(fromVariable('GEMINI_CLI_HOME'), '.gemini');
      return { title: 'Gemini CLI', home, skills: join(home, 'skills'), logs: ['tmp/*/chats/**/*.{json,jsonl}'] };
    }
    case 'opencode': {
      const home = join(fromVariable('XDG_DATA_HOME', '.local', 'share'), 'opencode');
      const skills = join(fromVariable('XDG_CONFIG_HOME', '.config'), 'opencode', 'skills');
      return { title: 'opencode', home, skills, logs: ['opencode*.db'] };
    }
  }
}
