import { errorResponse } from '@/app/_server/api-route';
import { redirectTo } from '@/app/_server/session-cookies';
import { finishSingleSignOn } from '@/services/people/single-sign-on';

export function GET({ url, headers }: Request): Promise<Response> {
  const callback = Object.fromEntries(new URL(url).searchParams);
  return finishSingleSignOn(callback, headers).then(({ to, cookies }) => redirectTo(to, cookies), errorResponse);
}
