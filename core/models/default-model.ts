import type { Environment } from './clouds';
import type { Provider } from './providers';

/** An inexpensive current model of each provider, in order of preference. Providers shut models down, so review these. */
const CHOICES = [
  { provider: 'openai', model: 'gpt-5.4-mini' },
  { provider: 'anthropic', model: 'claude-haiku-5-5' },
  { provider: 'gemini', model: 'gemini-3.8-flash' },
] as const;

/** For help and error messages, and for a starter file that is written before any key is set. */
export const EXAMPLE_MODEL: string = CHOICES[0].model;

/** Stands for the model of an evals.json while nothing names one. The file can then be listed, but not run. */
export const NO_MODEL = '(none)';

/** A model whose provider's key is set. */
export function modelForKeys(providers: ReadonlyMap<string, Provider>, env: Environment): string | undefined {
  return CHOICES.find(({ provider }) => env[providers.get(provider)?.api_key_env ?? '']?.trim())?.model;
}
