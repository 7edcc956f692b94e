import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { isBedrockPath } from '@/core/dialects/detect';
import { SkillgaugeError } from '@/core/errors';
import type { Provider } from '@/core/models/providers';
import type { Upstreams } from './upstreams';

const REFRESH_MS = 1000;
const FIRST_SEGMENT = /^\/([^/?]*)(.*)$/;

/** Where one call goes. The origin comes from the settings alone, so no path can lead to another host. */
export interface Route {
  provider: string;
  api: Provider['api'];
  origin: string;
  path: string;
  dispatcher: Dispatcher;
}

type Base = Route & { query: string };

/** The built-in provider that a call was meant for, where its path or key shows that this is not OpenAI. */
function meantFor(url: string, headers: IncomingHttpHeaders): string | undefined {
  if (/^\/v1(?:\/v1)?\/+(?:messages|complete)(?:[/?]|$)/.test(url)) return 'anthropic';
  if (/^(?:\/v1)?\/v1(?:alpha|beta)|^[^?]*(?::|%3A)(?:\w*(?:generate|embed)Contents?|countTokens)\b/i.test(url))
    return 'gemini';
  if (isBedrockPath(url) || headers.authorization?.startsWith('AWS4-')) return 'bedrock';
  const bearer = headers.authorization ?? '';
  if (headers['x-api-key'] || headers['anthropic-version'] || bearer.includes(' sk-ant-')) return 'anthropic';
  if (headers['x-goog-api-key'] || /[?&]key=/.test(url) || bearer.includes(' AIza')) return 'gemini';
  return undefined;
}

function advice(provider: string, url: string, headers: IncomingHttpHeaders): string {
  const base = `http://${headers.host ?? '127.0.0.1'}/${provider}`;
  const path = url.replace(/^\/v1(?=\/v1)|\?.*/g, '');
  return `This call looks meant for ${provider}: set the base URL to ${base}, so that it goes to ${base}${path}.`;
}

function joinPath(base: Base, rest: string): string {
  // OpenAI's base URL ends in /v1 already, and people who are used to that write /openai/v1.
  const isDoubled = base.provider === 'openai' && base.path.endsWith('/v1') && rest.startsWith('/v1/');
  const path = `${base.path}${isDoubled ? rest.slice('/v1'.length) : rest}`;
  const rooted = path.startsWith('/') ? path : `/${path}`;
  return base.query ? `${rooted}${rest.includes('?') ? '&' : '?'}${base.query}` : rooted;
}

/** Follows the settings as they change, without reading them for every call. */
export class Routes {
  private bases = new Map<string, Base>();
  private readAt = 0;

  constructor(
    private readonly readProviders: () => Map<string, Provider>,
    private readonly upstreams: Upstreams,
  ) {
    this.refresh();
  }

  get providers(): string[] {
    return [...this.bases.keys()];
  }

  find(url: string, headers: IncomingHttpHeaders): Route {
    const [, segment, rest = ''] = FIRST_SEGMENT.exec(url) ?? [];
    if (segment === undefined) {
      throw new SkillgaugeError('invalid', 'The gateway is a base URL, not a forward proxy: call /<provider>/<path>.');
    }
    const name = segment === 'v1' ? 'openai' : segment;
    if (!this.bases.has(name) || Date.now() - this.readAt > REFRESH_MS) this.refresh();
    const base = this.bases.get(name);
    const other = segment === 'v1' || !base ? meantFor(url, headers) : undefined;
    if (!base) {
      const hint = other ? advice(other, url, headers) : 'Add it under `providers` in skillgauge.yaml.';
      throw new SkillgaugeError('not_found', `No provider "${name}" (there are ${this.providers.join(', ')}). ${hint}`);
    }
    if (other) throw new SkillgaugeError('invalid', `/v1 leads to OpenAI only. ${advice(other, url, headers)}`);
    const { api, origin, dispatcher } = base;
    return { provider: name, api, origin, path: joinPath(base, rest), dispatcher };
  }

  private refresh(): void {
    this.readAt = Date.now();
    this.bases = new Map([...this.readProviders()].map(([name, provider]) => [name, this.baseOf(provider)]));
  }

  private baseOf({ name, api, base_url }: Provider): Base {
    const { origin, hostname, pathname, search } = new URL(base_url);
    const dispatcher = this.upstreams.dispatcherFor(hostname);
    return { provider: name, api, origin, path: pathname.replace(/\/+$/, ''), query: search.slice(1), dispatcher };
  }
}
