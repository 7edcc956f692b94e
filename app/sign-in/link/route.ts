import { errorResponse } from '@/app/_server/error-response';
import { signInWithLink } from '@/services/access/sign-in';

async function signIn(request: Request): Promise<Response> {
  const cookies = await signInWithLink(new URL(request.url).searchParams.get('token') ?? '');
  // A relative address keeps the browser on the host name for which the cookie was just set.
  const headers = new Headers({ location: cookies ? '/' : '/sign-in?link=expired', 'cache-control': 'no-store' });
  for (const cookie of cookies ?? []) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}

export function GET(request: Request): Promise<Response> {
  return signIn(request).catch(errorResponse);
}
