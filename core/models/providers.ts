import { z } from 'zod';
import { SkillgaugeError } from '@/core/errors';
import { httpUrl } from '@/core/input-fields';
import { isLocalUrl } from '@/core/loopback';
import { DEFAULT_GATEWAY_PORT } from '@/core/ports';
import { DIALECT_NAMES, type DialectName } from '@/core/records/capture';
import {
  CLOUD_DEFAULTS,
  CLOUDS,
  type Cloud,
  cloudAt,
  cloudNamed,
  type Environment,
  type Place,
  regionAt,
} from './clouds';

export interface Provider extends Place {
  name: string;
  /** What the provider's own SDK takes, less a final slash: with `/v1` for OpenAI, with no version for the others. */
  base_url: string;
  api: DialectName;
  /** The settings name the `api`, so no other is tried. */
  is_api_set: boolean;
  /** Each cloud has paths and credentials of its own. */
  cloud: Cloud | null;
  /** Null for a server that wants no key, and where a cloud's own credentials sign the calls. */
  api_key_env: string | null;
  /** For the calls that Skillgauge makes itself, in all processes together. */
  requests_per_minute: number | null;
}

/** Of several key variables, the first that is set counts, as in the SDK. */
const BUILT_IN: Record<string, { api: DialectName; base_url: string; url_env: string; key_envs: string[] }> = {
  openai: {
    api: 'openai-chat',
    base_url: 'https://api.openai.com/v1',
    url_env: 'OPENAI_BASE_URL',
    key_envs: ['OPENAI_API_KEY'],
  },
  anthropic: {
    api: 'anthropic-messages',
    base_url: 'https://api.anthropic.com',
    url_env: 'ANTHROPIC_BASE_URL',
    key_envs: ['ANTHROPIC_API_KEY'],
  },
  gemini: {
    api: 'gemini',
    base_url: 'https://generativelanguage.googleapis.com',
    url_env: 'GOOGLE_GEMINI_BASE_URL',
    key_envs: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
  },
};

/** A model's maker speaks its own API and no other, where another host may speak several. */
export function isVendorHost(base_url: string): boolean {
  return Object.values(BUILT_IN).some((vendor) => new URL(vendor.base_url).host === URL.parse(base_url)?.host);
}

/** A region goes into the name of a host. */
const REGION = /^[a-z][a-z0-9-]*$/;

const entrySchema = z.strictObject({
  base_url: httpUrl.optional(),
  api: z.enum(DIALECT_NAMES).optional(),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'should be the name of a variable, such as LOCAL_KEY: not the key, and without "$"')
    .optional(),
  cloud: z.enum(CLOUDS).optional(),
  region: z.string().regex(REGION, 'should be a region such as us-east-1 or europe-west4').optional(),
  project: z.string().min(1).optional(),
  requests_per_minute: z.number().min(0.1, 'should be at least 0.1; leave it out for no limit').max(1e9).optional(),
});

type Entry = z.output<typeof entrySchema>;

export const providerEntriesSchema = z
  .record(
    z.string().regex(/^(?!v1$)[A-Za-z0-9][\w.-]*$/, 'name it with letters, digits, dots, "-" and "_", and not "v1"'),
    entrySchema,
  )
  .superRefine((entries, context) => {
    for (const [name, entry] of Object.entries(entries)) {
      if (entry.base_url || entry.cloud || Object.hasOwn(BUILT_IN, name) || cloudNamed(name)) continue;
      context.addIssue({ code: 'custom', path: [name], message: 'needs a "base_url"' });
    }
  });

/** A shell that sends its agents through our gateway must not make the gateway, or a benchmark, call it in turn. */
function isOurs(url: string, gatewayPorts: number[]): boolean {
  return (
    URL.canParse(url) && isLocalUrl(url) && [DEFAULT_GATEWAY_PORT, ...gatewayPorts].includes(Number(new URL(url).port))
  );
}

function urlFromEnvironment(variable: string, env: Environment, gatewayPorts: number[]): string | undefined {
  const value = env[variable]?.trim();
  if (!value) return undefined;
  if (!httpUrl.safeParse(value).success) {
    throw new SkillgaugeError('invalid', `${variable} should be an address that starts with http:// or https://.`);
  }
  return isOurs(value, gatewayPorts) ? undefined : value;
}

/** The paths of calls, each with its API. Portals show them after the base URL, and people paste the whole. */
const CALL_PATHS: ReadonlyArray<[RegExp, DialectName]> = [
  [/\/chat\/completions\/?(?=\?|$)/, 'openai-chat'],
  [/(?<!\/)\/responses\/?(?=\?|$)/, 'openai-responses'],
  [/\/v1\/messages\/?(?=\?|$)/, 'anthropic-messages'],
];

/** Every model of OpenAI's and Azure's takes tools on Responses, which many other servers lack. */
function usualApi(name: string, cloud: Cloud | null, address: string, entry: Entry): DialectName | undefined {
  if (cloud === 'bedrock') return 'bedrock-converse';
  if (cloud === 'vertex') return 'gemini';
  const { hostname, pathname } = new URL(address);
  if (name === 'openai' && /(?:^|\.)api\.openai\.com$/.test(hostname)) return 'openai-responses';
  if (cloud === 'azure' && /\/anthropic(?:\/v1)?\/?$/.test(pathname)) return 'anthropic-messages';
  const isResource =
    (name === 'azure' && !entry.base_url) || /^(?:\/openai|\/api\/projects\/[^/]+)?\/?$/.test(pathname);
  return cloud === 'azure' && name !== 'openai' && isResource ? 'openai-responses' : undefined;
}

/** Other programs read a cloud's variables too, so a value that is of no use here only leaves that cloud out. */
function cloudAddress(cloud: Cloud, place: Place, env: Environment, gatewayPorts: number[]): string | undefined {
  const { url_envs, address } = CLOUD_DEFAULTS[cloud];
  if (place.region !== null && !REGION.test(place.region)) return undefined;
  const given = url_envs.map((variable) => env[variable]?.trim()).find((url) => url && !isOurs(url, gatewayPorts));
  // The model names the deployment, whichever one's address was pasted into the variable.
  return httpUrl.safeParse(given?.replace(/\/openai\/deployments\/.*/, '/openai') ?? address(place, env)).data;
}

/** Undefined for a cloud whose address is not known. */
function resolveProvider(name: string, entry: Entry, env: Environment, gatewayPorts: number[]): Provider | undefined {
  const isSet = (variable: string): boolean => Boolean(env[variable]?.trim());
  const firstValue = (variables: string[] = []): string | undefined => env[variables.find(isSet) ?? '']?.trim();
  const usual = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
  const given = entry.base_url ?? (usual && (urlFromEnvironment(usual.url_env, env, gatewayPorts) ?? usual.base_url));
  const said = entry.api === 'bedrock-converse' ? 'bedrock' : entry.cloud;
  const cloud = said ?? (given === undefined ? cloudNamed(name) : cloudAt(given)) ?? null;
  const defaults = cloud && CLOUD_DEFAULTS[cloud];
  const place = {
    region: entry.region ?? (given && regionAt(given)) ?? firstValue(defaults?.region_envs) ?? null,
    project: entry.project ?? firstValue(defaults?.project_envs) ?? null,
  };
  const address = given ?? (cloud && cloudAddress(cloud, place, env, gatewayPorts));
  if (!address) return undefined;
  const [callPath = '', apiOfPath] = CALL_PATHS.find(([path]) => path.test(address)) ?? [];

  // A cloud's usual key goes only to a provider that is said to be that cloud, never to one that looks like it.
  const key_envs = usual?.key_envs ?? (said || cloudNamed(name) ? defaults?.key_envs : undefined) ?? [];
  const needsKey = usual !== undefined || (cloud === 'azure' && given === undefined);
  return {
    name,
    base_url: address.replace(callPath, '').replace(/\/+$/, ''),
    api: entry.api ?? apiOfPath ?? usualApi(name, cloud, address, entry) ?? usual?.api ?? 'openai-chat',
    is_api_set: entry.api !== undefined,
    cloud,
    ...place,
    api_key_env: entry.api_key_env ?? key_envs.find(isSet) ?? (needsKey ? key_envs.at(-1) : null) ?? null,
    requests_per_minute: entry.requests_per_minute ?? null,
  };
}

/** The built-in providers, the clouds that are set up, and the workspace's own. The settings win over the variables. */
export function resolveProviders(
  settings: { providers: z.output<typeof providerEntriesSchema> },
  env: Environment,
  ...gatewayPorts: number[]
): Map<string, Provider> {
  const providers = new Map<string, Provider>();
  for (const name of new Set([...Object.keys(BUILT_IN), ...CLOUDS, ...Object.keys(settings.providers)])) {
    const provider = resolveProvider(name, settings.providers[name] ?? {}, env, gatewayPorts);
    if (provider) providers.set(name, provider);
  }
  return providers;
}
