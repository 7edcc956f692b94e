import { loadSettings } from '@/adapters/files/workspace';
import { CLIENTS } from '@/core/agents/clients';
import { resolveProviders } from '@/core/models/providers';

/** The names of files that keep a project's variables, such as `.env.local` and `.envrc`. */
export const DOTENV_FILE = /^\.env|\.env$/;

/** A shorter key is a placeholder such as `dummy`. */
const SHORTEST_KEY = 8;

/** The variable of a provider's key, or of a client's token, whose value is in this text. */
export function providerKeyIn(text: string): string | undefined {
  const names = [
    ...[...resolveProviders(loadSettings(), process.env).values()].flatMap(({ api_key_env }) => api_key_env ?? []),
    ...Object.values(CLIENTS).flatMap(({ token_variables }) => token_variables),
  ];
  return names.find((name) => {
    const key = process.env[name]?.trim() ?? '';
    return key.length >= SHORTEST_KEY && text.includes(key);
  });
}
