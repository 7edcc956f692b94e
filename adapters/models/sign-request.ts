import type { DialectName } from '@/core/capture/capture';
import type { Provider } from '@/core/settings/providers';

type Headers = Record<string, string>;

/** Gives the headers that say whose request it is. It rejects if a cloud's credentials are not to be had. */
export type Sign = (dialect: DialectName, url: string, body: string) => Promise<Headers>;

/** Each cloud's library looks for credentials where the cloud's own tools do, and renews those that expire. */
async function awsSigner(region: string): Promise<Sign> {
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  const { AwsV4Signer } = await import('aws4fetch');
  const credentials = defaultProvider({ parentClientConfig: { region } });
  return async (_, url, body) => {
    const signer = new AwsV4Signer({ ...(await credentials()), service: 'bedrock', region, method: 'POST', url, body });
    return Object.fromEntries((await signer.sign()).headers);
  };
}

async function googleSigner(projectId: string): Promise<Sign> {
  const { GoogleAuth } = await import('google-auth-library');
  const auth = new GoogleAuth({ projectId, scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return async () => Object.fromEntries(await auth.getRequestHeaders());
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
  const { cloud, region, project } = provider;
  if (key !== undefined) return async (dialect) => keyHeaders(provider, dialect, key, is_token);
  if (cloud !== 'bedrock' && cloud !== 'vertex') return async () => ({});
  let signer: Promise<Sign> | undefined;
  return async (...request) => {
    signer ??= cloud === 'bedrock' ? awsSigner(region ?? '') : googleSigner(project ?? '');
    return (await signer)(...request);
  };
}
