import { errorResponse } from '@/app/_server/api-route';
import { redirectTo } from '@/app/_server/session-cookies';
import { linksWorkOnce, signInWithLink } from '@/services/access/sign-in';

/** Browsers set `Sec-Fetch-User` only when a person asked for the page, and only on HTTPS and localhost. */
function isOpenedByPerson({ method, headers }: Request): boolean {
  const isPrefetch = headers.has('sec-purpose') || headers.has('purpose');
  return method === 'POST' || (method === 'GET' && headers.get('sec-fetch-user') === '?1' && !isPrefetch);
}

async function signIn(request: Request): Promise<Response> {
  const token = new URL(request.url).searchParams.get('token') ?? '';
  // Whatever may be a link preview gets a page with a button, which leaves the link unused.
  if (linksWorkOnce(request.headers) && !isOpenedByPerson(request)) {
    return redirectTo(`/sign-in?${new URLSearchParams({ token })}`);
  }
  const cookies = await signInWithLink(token, request.headers);
  return cookies ? redirectTo('/', cookies) : redirectTo('/sign-in?link=expired');
}

export function GET(request: Request): Promise<Response> {
  return signIn(request).catch(errorResponse);
}

export const POST = GET;
