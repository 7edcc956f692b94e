import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ErrorCode } from '@/core/errors';
import { HTTP_STATUS } from '@/core/http-status';

const METHOD_NOT_ALLOWED = 405;

export function sendError(response: ServerResponse, code: ErrorCode, message: string): void {
  response.writeHead(HTTP_STATUS[code], { 'content-type': 'application/json' });
  response.end(JSON.stringify({ error: { code, message } }));
}

/** Next answers a method that a route lacks by itself, with no body. This gives that answer the API's error shape. */
export function shapeWrongMethod(request: IncomingMessage, response: ServerResponse): void {
  const writeHead = response.writeHead.bind(response);
  const end = response.end.bind(response);
  response.writeHead = ((...args: Parameters<ServerResponse['writeHead']>) => {
    if (args[0] === METHOD_NOT_ALLOWED) response.setHeader('content-type', 'application/json');
    return writeHead(...args);
  }) as ServerResponse['writeHead'];
  response.end = ((...args: Parameters<ServerResponse['end']>) => {
    if (response.statusCode !== METHOD_NOT_ALLOWED || response.writableEnded) return end(...args);
    return end(JSON.stringify({ error: { code: 'invalid', message: `This path does not take ${request.method}.` } }));
  }) as ServerResponse['end'];
}
