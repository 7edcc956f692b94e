import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { loadSettings } from '@/adapters/files/workspace';
import { SkillgaugeError } from '@/core/errors';
import { CLOUD_DEFAULTS } from '@/core/models/clouds';
import { modelForKeys } from '@/core/models/default-model';
import { splitModelName } from '@/core/models/model-name';
import { type Provider, resolveProviders } from '@/core/models/providers';
import type { DialectName } from '@/core/records/capture';
import { type Address, azureAddress, deploymentAt } from './azure-address';
import { createSigner, type Sign } from './sign-request';

export interface Endpoint extends Address {
  provider: Provider;
  model: string;
  dialect: DialectName;
  key: string | undefined;
  sign: Sign;
  /** The same model by the other of OpenAI's two APIs, for a server that turns this one down. */
  other?: Endpoint;
}

function currentProviders(): Map<string, Provider> {
  return resolveProviders(loadSettings(), process.env, ...gatewayPorts());
}

/** The model where none is named: that of the settings, else one whose key is set. */
export function defaultModel(): string | undefined {
  return loadSettings().model ?? modelForKeys(currentProviders(), process.env);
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

/**
 * All that says who answers under a model's name. Responses hands out encrypted reasoning and ids that only the same
 * account can send back, so there the key counts too.
 */
export function modelAddress(model: string): unknown[] {
  const { provider, name } = providerOf(model);
  const { base_url, api, cloud, region, project, api_key_env } = provider;
  const account = api === 'openai-responses' && api_key_env ? process.env[api_key_env]?.trim() : null;
  return [name, base_url, api, cloud, region, project, account];
}

/** The clouds serve Claude by Anthropic's API, and other models by their own. */
export function dialectOf({ api, cloud, is_api_set }: Provider, model: string): DialectName {
  const isResource = cloud === 'azure' && api === 'openai-responses' && !is_api_set;
  const isCloudsOwn = isResource || api === 'bedrock-converse' || (cloud === 'vertex' && api === 'gemini');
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
  return dialect === 'gemini' ? versioned(address, 'v1beta') : address;
}

/** OpenAI's newest models take tools only on Responses, and Azure serves other makers' only on Chat Completions. */
function otherDialect({ is_api_set, cloud }: Provider, dialect: DialectName): DialectName | null {
  if (is_api_set) return null;
  if (dialect === 'openai-chat') return 'openai-responses';
  return dialect === 'openai-responses' && cloud === 'azure' ? 'openai-chat' : null;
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
  const given = { base_url: address.replace(/\/+$/, ''), query };
  const sign = createSigner(provider, key, token_variable !== null);
  const by = (dialect: DialectName): Endpoint => {
    // Responses has no path for a deployment.
    const deployment = provider.cloud === 'azure' && dialect === 'openai-responses' && deploymentAt(given.base_url);
    const { base_url, query } = provider.cloud === 'azure' ? azureAddress(given, dialect, name) : given;
    const root = rootOf(provider, dialect, base_url);
    return { provider, model: deployment || name, dialect, base_url: root, query, key, sign };
  };
  const other = otherDialect(provider, dialect);
  return { ...by(dialect), other: other ? by(other) : undefined };
}
