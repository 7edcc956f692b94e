import { maskSecrets } from '@/core/secrets/mask';

const LONGEST = 4000;
const QUERY = /\?[\w.%[\]-]+=[^\s"')]*/g;

/** Logs are shipped and shared. A query may hold a sign-in token or a search for captured text, so none stays. */
export function loggableText(text: string): string {
  return maskSecrets(text.replace(QUERY, '')).slice(0, LONGEST);
}
