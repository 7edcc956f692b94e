import type { Provider } from '@/core/models/providers';
import type { DialectName } from '@/core/records/capture';

type Headers = Record<string, string>;

/** Gives the headers that say whose request it is. It rejects if a cloud's credentials are not to be had. */
export type Sign = (dialect: DialectName, url: string, body: string) => Promise<Headers>;

async function loadSigner({ cloud, region, project }: Provider): Promise<Sign> {
  if (cloud === 'bedrock') return (await import('./aws-signer')).awsSigner(region ?? '');
  return (await import('./google-signer')).googleSigner(project ?? '');
}

function keyHeaders({ cloud }: Provider, dialect: DialectName, key: string, is_token: boolean): Headers {
  const bearer = { authorization: `Bearer ${key}` };
  // Microsoft Entra's tokens are JWTs, and Google's access tokens have a prefix too.
  if (is_token || cloud === 'bedrock' || (cloud !== null && /^(?:eyJ|ya29\.)/.test(key))) return bearer;
  if (dialect === 'anthropic-messages') return { 'x-api-key': key };
  if (dialect === 'gemini') return { 'x-goog-api-key': key };
  // Azure's older paths take a key only as `api-key`, and a proxy in front of Azure may take only the other.
  return cloud === 'azure' ? { ...bearer, 'api-key': key } : bearer;
}

/** `is_token` says that the key is a coding client's bearer token. */
export function createSigner(provider: Provider, key: string | undefined, is_token: boolean): Sign {
  if (key !== undefined) return async (dialect) => keyHeaders(provider, dialect, key, is_token);
  if (provider.cloud !== 'bedrock' && provider.cloud !== 'vertex') return async () => ({});
  let signer: Promise<Sign> | undefined;
  return async (...request) => {
    signer ??= loadSigner(provider);
    return (await signer)(...request);
  };
}
