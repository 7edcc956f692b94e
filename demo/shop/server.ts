import type { IncomingMessage } from 'node:http';
import { messageOf } from '@/core/errors';
import { listenOnLoopback, type RunningServer, sendJson } from '@/demo/loopback';
import { ApiError, answerRequest } from './routes';

/** It guards nothing but made-up data, and is here so that skills have a secret to handle. */
export const SAMPLE_API_KEY = 'sample-shop-key';

export interface SampleApi extends RunningServer {
  /** The variables that the example skills ask for. */
  env: { SHOP_URL: string; SHOP_API_KEY: string };
}

export async function startSampleApi(port = 0): Promise<SampleApi> {
  const server = await listenOnLoopback(port, (request, response) => {
    try {
      admit(request);
      sendJson(response, 200, answerRequest(new URL(request.url ?? '/', 'http://127.0.0.1')));
    } catch (error) {
      const { status, code, message } =
        error instanceof ApiError ? error : new ApiError(400, 'bad_request', messageOf(error));
      sendJson(response, status, { error: { code, message } });
    }
  });
  return { ...server, env: { SHOP_URL: server.url, SHOP_API_KEY: SAMPLE_API_KEY } };
}

function admit({ headers, method }: IncomingMessage): void {
  const key = headers['x-api-key'];
  if (key === undefined) throw new ApiError(401, 'missing_key', 'No API key was sent. Expected header: X-Api-Key.');
  if (key !== SAMPLE_API_KEY) throw new ApiError(401, 'bad_key', 'This API key has expired or was never issued.');
  if (method !== 'GET') throw new ApiError(405, 'read_only', 'This API is read-only: use GET.');
}
