import { AZURE_RESOURCE } from '@/core/models/clouds';
import { evidentProvider } from '@/core/models/model-name';
import type { DialectName } from '@/core/records/capture';

interface Endpoint {
  provider: string;
  origin: string;
  /** The paths that a replay may call there. A capture must not be able to aim a key at any other. */
  paths: RegExp;
  usualPath: string;
  keyVariable: string;
  keyHeader: string;
}

const BEARER = 'Authorization: Bearer';
/** Bedrock has an address in each region. */
const BEDROCK_ORIGINS = /^https:\/\/bedrock-runtime(?:-fips)?\.[a-z]{2}(?:-gov)?-[a-z]+-\d\.amazonaws\.com$/;

const OPENAI = {
  provider: 'openai',
  origin: 'https://api.openai.com',
  paths: /^\/v1\/(?:chat\/completions|completions|embeddings|responses(?:\/[\w-]+)?)$/,
  keyVariable: 'OPENAI_API_KEY',
  keyHeader: BEARER,
};

const ENDPOINTS: Record<DialectName, Endpoint> = {
  'openai-chat': { ...OPENAI, usualPath: '/v1/chat/completions' },
  'openai-responses': { ...OPENAI, usualPath: '/v1/responses' },
  'anthropic-messages': {
    provider: 'anthropic',
    origin: 'https://api.anthropic.com',
    paths: /^\/v1\/messages(?:\/count_tokens)?$/,
    usualPath: '/v1/messages',
    keyVariable: 'ANTHROPIC_API_KEY',
    keyHeader: 'x-api-key:',
  },
  gemini: {
    provider: 'gemini',
    origin: 'https://generativelanguage.googleapis.com',
    paths:
      /^\/v1(?:beta|alpha)?\/models\/[\w.-]+:(?:generateContent|streamGenerateContent|countTokens|embedContent|batchEmbedContents)$/,
    usualPath: '/v1beta/models/MODEL:generateContent',
    keyVariable: 'GEMINI_API_KEY',
    keyHeader: 'x-goog-api-key:',
  },
  'bedrock-converse': {
    provider: 'bedrock',
    // Only a captured URL tells the region.
    origin: '',
    paths: /^\/model\/[\w.:%-]+\/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?)$/,
    usualPath: '/model/MODEL/converse',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    keyHeader: BEARER,
  },
};

/** The only parts of a query that are carried over; any other may be a masked credential. */
const KEPT_QUERY = /(?<=[?&])(?:alt=sse|beta=true)(?=&|$)/;

export interface ReplayTarget extends Pick<Endpoint, 'keyVariable' | 'keyHeader'> {
  /** The provider's own address, in characters that are safe within quotes. Null where the user has to name one. */
  url: string | null;
}

export interface CalledAs {
  dialect: DialectName;
  url: string | null;
  provider: string | null;
  model: string | null;
  streamed: boolean;
}

function usualUrl({ provider, model, streamed }: CalledAs, endpoint: Endpoint): string {
  if ((provider ?? evidentProvider(model ?? '')) !== endpoint.provider) return '';
  const path = endpoint.usualPath.replace('MODEL', () => model?.replace(/^models\//, '') ?? '');
  return endpoint.origin + (streamed ? path.replace(':generateContent', ':streamGenerateContent?alt=sse') : path);
}

function foreignKeyHeader({ hostname = '' }: Partial<URL>, endpoint: Endpoint): string {
  if (AZURE_RESOURCE.test(hostname)) return 'api-key:';
  return hostname.endsWith('aiplatform.googleapis.com') ? BEARER : endpoint.keyHeader;
}

/** Anyone who can add a capture writes its URL, so a provider's key goes only to that provider's own address. */
export function replayTarget(call: CalledAs): ReplayTarget {
  const url = URL.parse(call.url ?? usualUrl(call, ENDPOINTS[call.dialect]));
  const endpoint =
    url && BEDROCK_ORIGINS.test(url.origin)
      ? { ...ENDPOINTS['bedrock-converse'], origin: url.origin }
      : ENDPOINTS[call.dialect];
  if (url?.origin !== endpoint.origin || !endpoint.paths.test(url.pathname)) {
    return { url: null, keyVariable: 'REPLAY_KEY', keyHeader: foreignKeyHeader(url ?? {}, endpoint) };
  }
  const query = KEPT_QUERY.exec(url.search)?.[0];
  return {
    url: endpoint.origin + url.pathname + (query ? `?${query}` : ''),
    keyVariable: endpoint.keyVariable,
    keyHeader: endpoint.keyHeader,
  };
}
