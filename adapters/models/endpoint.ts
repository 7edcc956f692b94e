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

const WIRES: Record<DialectName, Wire> = {
  'openai-chat': openaiChatWire,
  'openai-responses': openaiResponsesWire,
  'anthropic-messages': anthropicMessagesWire,
  gemini: geminiWire,
};

export interface Endpoint extends WireTarget {
  dialect: DialectName;
  wire: Wire;
  key: string | undefined;
  requests_per_minute: number | null;
}

function keyOf({ api_key_env }: Provider, model: string): string | undefined {
  if (!api_key_env) return undefined;
  const key = process.env[api_key_env]?.trim();
  if (!key) throw new SkillgaugeError('invalid', `The model ${model} needs a key: set ${api_key_env}.`);
  if (/[^ -~]/.test(key)) {
    throw new SkillgaugeError('invalid', `${api_key_env} holds a line break or another character that no key has.`);
  }
  return key;
}

export function findEndpoint(model: string): Endpoint {
  const providers = resolveProviders(loadSettings(), process.env, ...gatewayPorts());
  const parts = splitModelName(model, [...providers.keys()]);
  const provider = providers.get(parts.provider) as Provider;
  return {
    provider: provider.name,
    base_url: provider.base_url,
    model: parts.name,
    dialect: provider.api,
    wire: WIRES[provider.api],
    key: keyOf(provider, model),
    requests_per_minute: provider.requests_per_minute,
  };
}
