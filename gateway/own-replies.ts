import type { ServerResponse } from 'node:http';
import { measure } from '@/adapters/metrics/measure';
import { dialectOfPath, isBedrockPath } from '@/core/dialects/detect';
import { errorBody } from '@/core/dialects/error-body';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { HTTP_STATUS } from '@/core/http-status';
import type { DialectName } from '@/core/records/capture';

/** In the shape that the caller's SDK expects, so that it shows the message. */
export function errorJson(url: string, fallback: DialectName, status: number, message: string): Buffer {
  const dialect = isBedrockPath(url) ? 'bedrock-converse' : (dialectOfPath(url) ?? fallback);
  return Buffer.from(JSON.stringify(errorBody(dialect, status, `Skillgauge gateway: ${message}`)));
}

export function sendJson(response: ServerResponse, status: number, body: Buffer): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': body.length,
    'x-content-type-options': 'nosniff',
  });
  response.end(body);
}

export function refuse(url: string, response: ServerResponse, error: unknown): void {
  const status = isSkillgaugeError(error) ? HTTP_STATUS[error.code] : 500;
  measure('relayed_calls_total', { provider: '', outcome: 'refused' });
  if (response.headersSent) response.destroy();
  else sendJson(response, status, errorJson(url, 'openai-chat', status, messageOf(error)));
}
