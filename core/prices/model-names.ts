import { LRUCache } from 'lru-cache';

const LONGEST_NAME = 300;
const BEDROCK_PREFIX = /^(?:[a-z-]+\.)?(?:anthropic|openai|amazon|meta|mistral|cohere|deepseek|qwen|google)\./;
const BEDROCK_VERSION = /-v\d+(?::\d+)?$/;
const SNAPSHOT = /[-@](?:\d{4}-\d{2}-\d{2}|\d{8}|\d{4}|00\d|latest)$/;

function findAliases(model: string): string[] {
  const steps = model.trim().toLowerCase().split('/');
  const names = steps.map((_, index) => steps.slice(index).join('/'));
  const bare = (steps.at(-1) ?? '')
    .replace(BEDROCK_PREFIX, '')
    .replace(BEDROCK_VERSION, '')
    .replace(/^(?:openai|anthropic|google|gemini):/, '')
    .replace(/\[1m\]$/, '')
    .replace('@', '-');
  // Routers write Claude's versions with a dot.
  return [...new Set([...names, bare, bare.startsWith('claude') ? bare.replaceAll('.', '-') : bare])];
}

/** Pricing one call asks for these several times. */
const aliases = new LRUCache<string, string[]>({ max: 500, memoMethod: findAliases });

/** A model's name as given, then with each layer of routing taken off: `a/b/model`, `b/model`, `model`. */
export function aliasesOf(model: string): readonly string[] {
  return model.length > LONGEST_NAME ? [] : aliases.memo(model);
}

export function withoutSnapshot(name: string): string {
  return name.replace(SNAPSHOT, '');
}

/** The maker's own name for a model, less its date. */
export function bareName(model: string): string {
  return withoutSnapshot(aliasesOf(model).at(-1) ?? '');
}

/** Such as `us.anthropic.claude-sonnet-5`. */
export function isBedrockName(model: string): boolean {
  return aliasesOf(model).some((name) => BEDROCK_PREFIX.test(name));
}
