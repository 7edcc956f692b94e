import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';

export function sendError(response: ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { code, message } }));
}

export function isApiPath(request: IncomingMessage): boolean {
  return /^\/(api|v1)(\/|\?|$)/.test(request.url ?? '');
}

/** Next answers a wrong method or a malformed path itself, before any route of ours, and not in the API's shape. */
export function shapeBareErrors(request: IncomingMessage, response: ServerResponse): void {
  const end = response.end;
  response.end = ((...args: Parameters<ServerResponse['end']>) => {
    response.end = end;
    const { statusCode, headersSent } = response;
    if (headersSent || statusCode < 400 || String(response.getHeader('content-type')).includes('json')) {
      return response.end(...args);
    }
    response.removeHeader('content-length');
    const message = `${STATUS_CODES[statusCode]}: ${request.method} ${request.url?.split('?')[0]}`;
    sendError(response, statusCode, statusCode < 500 ? 'invalid' : 'internal', message);
    return response;
  }) as ServerResponse['end'];
}
