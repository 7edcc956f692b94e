import { SkillgaugeError } from '@/core/errors';

const EVIDENT_PROVIDERS: ReadonlyArray<[RegExp, string]> = [
  [/^(?:ft:)?(?:gpt-|chatgpt-|codex-|o\d(?:-|$))/i, 'openai'],
  [/^claude-/i, 'anthropic'],
  [/^(?:models\/)?(?:gemini|gemma)-/i, 'gemini'],
];

export function evidentProvider(model: string): string | undefined {
  return EVIDENT_PROVIDERS.find(([pattern]) => pattern.test(model))?.[1];
}

/** Splits `provider/name`. Only the first slash counts, since names such as `meta-llama/llama-4` have their own. */
export function splitModelName(model: string, providers: readonly string[]): { provider: string; name: string } {
  const [prefix = '', ...rest] = model.split('/');
  const name = rest.join('/');
  if (name !== '' && providers.includes(prefix)) return { provider: prefix, name };

  const evident = evidentProvider(model);
  if (evident) return { provider: evident, name: model };

  const cause = name === '' ? `It is not evident who serves the model "${model}"` : `There is no provider "${prefix}"`;
  throw new SkillgaugeError(
    'invalid',
    `${cause}. Write the model as provider/name with one of ${providers.join(', ')}, or add the provider to skillgauge.yaml.`,
  );
}
