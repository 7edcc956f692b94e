import { createHash, createHmac } from 'node:crypto';
import { join } from 'node:path';
import { tempFolder } from '@/testing/temp-folder';
import { type Received, refuseIf, STAND_IN_KEY } from './stand-in';

export const AWS_KEYS = { AWS_ACCESS_KEY_ID: 'dummy-id', AWS_SECRET_ACCESS_KEY: 'dummy-secret' };
export const AWS_REGION = 'eu-west-1';
export const GOOGLE_TOKEN = 'ya29.dummy';

/** Keeps both clouds' libraries from asking a metadata server for credentials. */
export const NO_METADATA = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Takes a Bedrock API key, or works Signature Version 4 out again from what arrived. */
export function checkAws({ url, headers, text }: Received): void {
  if (headers.authorization === `Bearer ${STAND_IN_KEY}`) return;
  const [, id, names = '', signature] =
    /Credential=([^/]+)\/.*SignedHeaders=([^,]+), Signature=(\w+)/.exec(headers.authorization ?? '') ?? [];
  const time = String(headers['x-amz-date']);
  const scope = [time.slice(0, 8), AWS_REGION, 'bedrock', 'aws4_request'];
  const path = url.pathname.split('/').map(encodeURIComponent).join('/');
  const signed = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const request = ['POST', path, '', signed.join(''), names, sha256(text)].join('\n');
  const expected = [...scope, ['AWS4-HMAC-SHA256', time, scope.join('/'), sha256(request)].join('\n')].reduce(
    (key, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${AWS_KEYS.AWS_SECRET_ACCESS_KEY}`),
  );
  const isValid = id === AWS_KEYS.AWS_ACCESS_KEY_ID && signature === expected.toString('hex');
  refuseIf(!isValid, 'The request signature we calculated does not match the signature you provided.', 403);
}

export function checkGoogle({ url, headers }: Received): void {
  refuseIf(headers.authorization !== `Bearer ${GOOGLE_TOKEN}`, 'Request had invalid authentication credentials.', 401);
  const publisher = url.pathname.includes('claude') ? 'anthropic' : 'google';
  const root = `/v1/projects/shop/locations/global/publishers/${publisher}/models/`;
  refuseIf(!url.pathname.startsWith(root), 'The requested URL was not found on this server.', 404);
}

/** A file of application default credentials, which are exchanged for a token at the stand-in. */
export function googleCredentials(standInUrl: string): string {
  const account = {
    type: 'external_account',
    audience: 'stand-in',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${standInUrl}/token`,
    credential_source: { file: join(tempFolder({ identity: 'dummy' }), 'identity') },
  };
  return join(tempFolder({ 'account.json': JSON.stringify(account) }), 'account.json');
}
