import { z } from 'zod';
import { DIALECT_NAMES, type DialectName } from '@/core/capture/capture';
import { SkillgaugeError } from '@/core/errors';
import { httpUrl } from '@/core/input-fields';
import { isLocalUrl } from '@/core/loopback';
import { DEFAULT_GATEWAY_PORT } from './ports';

export interface Provider {
  name: string;
  /** What the provider's own SDK takes, less a final slash: with `/v1` for OpenAI, with no version for the others. */
  base_url: string;
  api: DialectName;
  /** Null for a server that wants no key. */
  api_key_env: string | null;
  /** For the calls that Skillgauge makes itself, in all processes together. */
  requests_per_minute: number | null;
}

type Environment = Readonly<Record<string, string | undefined>>;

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
  return ['openai', 'anthropic', 'gemini'].some(
    (name) => URL.parse(BUILT_IN[name]?.base_url ?? '')?.host === URL.parse(base_url)?.host,
  );
}

export const providerEntriesSchema = z
  .record(
    z.string().regex(/^(?!v1$)[A-Za-z0-9][\w.-]*$/, 'name it with letters, digits, dots, "-" and "_", and not "v1"'),
    z.strictObject({
      base_url: httpUrl.optional(),
      api: z.enum(DIALECT_NAMES).optional(),
      api_key_env: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'should be the name of a variable, such as LOCAL_KEY: not the key, and without "$"')
        .optional(),
      requests_per_minute: z.number().min(0.1, 'should be at least 0.1; leave it out for no limit').max(1e9).optional(),
    }),
  )
  .superRefine((entries, context) => {
    for (const [name, entry] of Object.entries(entries)) {
      if (entry.base_url || Object.hasOwn(BUILT_IN, name)) continue;
      context.addIssue({ code: 'custom', path: [name], message: 'needs a "base_url"' });
    }
  });

/** A shell that sends its agents through our gateway must not make the gateway, or a benchmark, call it in turn. */
function urlFromEnvironment(variable: string, env: Environment, gatewayPorts: number[]): string | undefined {
  const value = env[variable]?.trim();
  if (!value) return undefined;
  if (!httpUrl.safeParse(value).success) {
    throw new SkillgaugeError('invalid', `${variable} should be an address that starts with http:// or https://.`);
  }
  const ours = isLocalUrl(value) && [DEFAULT_GATEWAY_PORT, ...gatewayPorts].includes(Number(new URL(value).port));
  return ours ? undefined : value;
}

/** The built-in providers and the workspace's own. The settings win over the variables. */
export function resolveProviders(
  settings: { providers: z.output<typeof providerEntriesSchema> },
  env: Environment,
  ...gatewayPorts: number[]
): Map<string, Provider> {
  const providers = new Map<string, Provider>();
  for (const name of new Set([...Object.keys(BUILT_IN), ...Object.keys(settings.providers)])) {
    const entry = settings.providers[name];
    const usual = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
    const url = entry?.base_url ?? (usual && (urlFromEnvironment(usual.url_env, env, gatewayPorts) ?? usual.base_url));
    providers.set(name, {
      name,
      base_url: (url ?? '').replace(/\/+$/, ''),
      api: entry?.api ?? usual?.api ?? 'openai-chat',
      api_key_env: entry?.api_key_env ?? usual?.key_envs.find((key) => env[key]) ?? usual?.key_envs.at(-1) ?? null,
      requests_per_minute: entry?.requests_per_minute ?? null,
    });
  }
  return providers;
}
