import { GoogleAuth } from 'google-auth-library';
import type { Sign } from './sign-request';

/** Takes a token from the application default credentials, and renews it when it expires. */
export function googleSigner(projectId: string): Sign {
  const auth = new GoogleAuth({ projectId, scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return async () => Object.fromEntries(await auth.getRequestHeaders());
}
