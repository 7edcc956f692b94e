import { SkillgaugeError } from '@/core/errors';
import { CLOUD_DEFAULTS, cloudNamed } from './clouds';
import { NO_MODEL } from './default-model';

const EVIDENT_PROVIDERS: ReadonlyArray<[RegExp, string]> = [
  [/^(?:ft:)?(?:gpt-|chatgpt-|codex-|o\d(?:-|$))/i, 'openai'],
  [/^claude-/i, 'anthropic'],
  [/^(?:models\/)?(?:gemini|gemma)-/i, 'gemini'],
];

export function evidentProvider(model: string): string | undefined {
  return EVIDENT_PROVIDERS.find(([pattern]) => pattern.test(model))?.[1];
}

/** OpenAI's reasoning models, also under a router's prefix. */
export function isOpenAiReasoner(model: string): boolean {
  return /(?:^|[/.])(?:o\d(?:-|$)|codex|gpt-[5-9](?!.*chat))/.test(model);
}

/** Splits `provider/name`. Only the first slash counts, since names such as `meta-llama/llama-4` have their own. */
export function splitModelName(model: string, providers: readonly string[]): { provider: string; name: string } {
  if (model === NO_MODEL) {
    const advice = 'Give --model, add "model" to skillgauge.yaml, or set a key for OpenAI, Anthropic or Gemini.';
    throw new SkillgaugeError('invalid', `No model is named. ${advice}`);
  }
  const [prefix = '', ...rest] = model.split('/');
  const name = rest.join('/');
  if (name !== '' && providers.includes(prefix)) return { provider: prefix, name };

  const evident = evidentProvider(model);
  if (evident) return { provider: evident, name: model };

  const cloud = name !== '' && cloudNamed(prefix);
  if (cloud) throw new SkillgaugeError('invalid', `To use the provider "${cloud}", ${CLOUD_DEFAULTS[cloud].advice}.`);

  const cause = name === '' ? `It is not evident who serves the model "${model}"` : `There is no provider "${prefix}"`;
  throw new SkillgaugeError(
    'invalid',
    `${cause}. Write the model as provider/name with one of ${providers.join(', ')}, or add the provider to skillgauge.yaml.`,
  );
}
