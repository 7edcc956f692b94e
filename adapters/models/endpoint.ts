import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { loadSettings } from '@/adapters/files/workspace';
import type { DialectName } from '@/core/capture/capture';
import { SkillgaugeError } from '@/core/errors';
import { EXAMPLE_MODEL, modelForKeys } from '@/core/models/default-model';
import { splitModelName } from '@/core/models/model-name';
import { CLOUD_DEFAULTS } from '@/core/settings/clouds';
import { type Provider, resolveProviders } from '@/core/settings/providers';
import { createSigner, type Sign } from './sign-request';

export interface Endpoint {
  provider: Provider;
  model: string;
  dialect: DialectName;
  /** What the API's own paths are added to: with its version, and without a query or a final slash. */
  base_url: string;
  /** What follows the path, such as Azure's `?api-version=…`. */
  query: string;
  key: string | undefined;
  sign: Sign;
}

function currentProviders(): Map<string, Provider> {
  return resolveProviders(loadSettings(), process.env, ...gatewayPorts());
}

/** The model where none is named: that of the settings, else one whose key is set. */
export function defaultModel(): string {
  return loadSettings().model ?? modelForKeys(currentProviders(), process.env) ?? EXAMPLE_MODEL;
}

function keyOf(api_key_env: string | null, model: string): string | undefined {
  if (!api_key_env) return undefined;
  const key = process.env[api_key_env]?.trim();
  if (!key) {
    const other = modelForKeys(currentProviders(), process.env);
    const hint = other ? ` The keys that are set fit another model, such as ${other}.` : '';
    throw new SkillgaugeError('invalid', `The model ${model} needs a key: set ${api_key_env}.${hint}`);
  }
  if (/[^ -~]/.test(key)) {
    throw new SkillgaugeError('invalid', `${api_key_env} holds a line break or another character that no key has.`);
  }
  return key;
}

export function providerOf(model: string): { provider: Provider; name: string } {
  const providers = currentProviders();
  const parts = splitModelName(model, [...providers.keys()]);
  return { provider: providers.get(parts.provider) as Provider, name: parts.name };
}

/** Bedrock and Vertex serve Claude by Anthropic's API, and other models by their own. */
function dialectOf({ api, cloud }: Provider, model: string): DialectName {
  const isCloudsOwn = api === 'bedrock-converse' || (cloud === 'vertex' && api === 'gemini');
  return isCloudsOwn && model.includes('claude-') ? 'anthropic-messages' : api;
}

/** Anthropic's and Google's SDKs add the version to a base URL, but people often write it there themselves. */
function versioned(address: string, version: string): string {
  return /\/v\d+(?:alpha|beta)?\d*$/.test(address) ? address : `${address}/${version}`;
}

function rootOf({ name, cloud, region, project }: Provider, dialect: DialectName, address: string): string {
  if (cloud === 'bedrock') return address;
  if (cloud === 'vertex') {
    if (!project)
      throw new SkillgaugeError('invalid', `To use the provider "${name}", ${CLOUD_DEFAULTS.vertex.advice}.`);
    return `${versioned(address, 'v1')}/projects/${encodeURIComponent(project)}/locations/${region ?? 'global'}`;
  }
  if (dialect === 'anthropic-messages') return versioned(address, 'v1');
  if (dialect === 'gemini') return versioned(address, 'v1beta');
  return cloud === 'azure' && new URL(address).pathname === '/' ? `${address}/openai/v1` : address;
}

/** With `token_variable`, that variable signs the calls in place of the provider's key. */
export function findEndpoint(model: string, token_variable: string | null = null): Endpoint {
  const { provider, name } = providerOf(model);
  const dialect = dialectOf(provider, name);
  const [, address = '', query = ''] = /^([^?#]*)(\?[^#]*)?/.exec(provider.base_url) ?? [];
  const key = keyOf(token_variable ?? provider.api_key_env, model);
  // Prompts go to no region that the user did not choose, and a signature names one.
  const isPlaced = provider.region !== null || (key !== undefined && !address.includes('.amazonaws.com'));
  if (provider.cloud === 'bedrock' && !isPlaced) {
    throw new SkillgaugeError('invalid', `To use the provider "${provider.name}", ${CLOUD_DEFAULTS.bedrock.advice}.`);
  }
  const base_url = rootOf(provider, dialect, address.replace(/\/+$/, ''));
  const sign = createSigner(provider, key, token_variable !== null);
  return { provider, model: name, dialect, base_url, query, key, sign };
}
