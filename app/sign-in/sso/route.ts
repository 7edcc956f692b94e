import { errorResponse } from '@/app/_server/api-route';
import { redirectTo } from '@/app/_server/session-cookies';
import { startSingleSignOn } from '@/services/people/single-sign-on';

async function start({ url, headers }: Request): Promise<Response> {
  const { next, invitation, account } = Object.fromEntries(new URL(url).searchParams);
  // Only the invitation's own page may accept it, so that no link elsewhere puts someone in a team unasked.
  if (invitation && (headers.get('sec-fetch-site') ?? 'same-origin') !== 'same-origin') {
    return redirectTo(`/join?${new URLSearchParams({ token: invitation })}`);
  }
  const { to, cookies } = await startSingleSignOn({ next, invitation, anotherAccount: account === 'other' }, headers);
  return redirectTo(to, cookies);
}

/** A link leads here, since the content security policy lets no form end up at another site. */
export function GET(request: Request): Promise<Response> {
  return start(request).catch(errorResponse);
}
