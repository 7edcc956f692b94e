import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { loadSettings } from '@/adapters/files/workspace';
import type { DialectName } from '@/core/capture/capture';
import { SkillgaugeError } from '@/core/errors';
import { splitModelName } from '@/core/models/model-name';
import { type Provider, resolveProviders } from '@/core/settings/providers';
import { anthropicMessagesWire } from './wires/anthropic-messages';
import { geminiWire } from './wires/gemini';
import { openaiChatWire } from './wires/openai-chat';
import { openaiResponsesWire } from './wires/openai-responses';
import type { Wire, WireTarget } from './wires/wire';

const WIRES: Partial<Record<DialectName, Wire>> = {
  'openai-chat': openaiChatWire,
  'openai-responses': openaiResponsesWire,
  'anthropic-messages': anthropicMessagesWire,
  gemini: geminiWire,
};

export interface Endpoint extends WireTarget {
  dialect: DialectName;
  wire: Wire;
  key: string | undefined;
  /** The key is a coding client's bearer token. */
  is_token: boolean;
  requests_per_minute: number | null;
}

function keyOf(api_key_env: string | null, model: string): string | undefined {
  if (!api_key_env) return undefined;
  const key = process.env[api_key_env]?.trim();
  if (!key) throw new SkillgaugeError('invalid', `The model ${model} needs a key: set ${api_key_env}.`);
  if (/[^ -~]/.test(key)) {
    throw new SkillgaugeError('invalid', `${api_key_env} holds a line break or another character that no key has.`);
  }
  return key;
}

export function providerOf(model: string): { provider: Provider; name: string } {
  const providers = resolveProviders(loadSettings(), process.env, ...gatewayPorts());
  const parts = splitModelName(model, [...providers.keys()]);
  return { provider: providers.get(parts.provider) as Provider, name: parts.name };
}

/** With `token_variable`, that variable signs the calls in place of the provider's key. */
export function findEndpoint(model: string, token_variable: string | null = null): Endpoint {
  const { provider, name } = providerOf(model);
  const wire = WIRES[provider.api];
  if (!wire) throw new SkillgaugeError('invalid', `A benchmark cannot call ${model}, whose API is ${provider.api}.`);
  return {
    provider: provider.name,
    base_url: provider.base_url,
    model: name,
    dialect: provider.api,
    wire,
    key: keyOf(token_variable ?? provider.api_key_env, model),
    is_token: token_variable !== null,
    requests_per_minute: provider.requests_per_minute,
  };
}
