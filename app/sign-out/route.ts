import { errorResponse } from '@/app/_server/api-route';
import { redirectTo } from '@/app/_server/session-cookies';
import { endSession } from '@/services/access/sessions';

/** Not a server action: the browser must load a new document, since Next keeps every visited page in the old one. */
export function POST({ headers }: Request): Promise<Response> {
  return endSession(headers).then((cookies) => redirectTo('/sign-in', cookies), errorResponse);
}
