import type { IncomingMessage, ServerResponse } from 'node:http';
import { measure } from '@/adapters/metrics/measure';
import { dialectOfPath, isBedrockPath } from '@/core/dialects/detect';
import { billingError, errorBody } from '@/core/dialects/error-body';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { describeStop, type StoppingBudget } from '@/core/gateway/stopping-budget';
import { HTTP_STATUS } from '@/core/http-status';
import type { DialectName } from '@/core/records/capture';
import type { Route } from './routes';

function dialectOf(url: string, fallback: DialectName): DialectName {
  return isBedrockPath(url) ? 'bedrock-converse' : (dialectOfPath(url) ?? fallback);
}

/** In the shape that the caller's SDK expects, so that it shows the message. */
export function errorJson(url: string, fallback: DialectName, status: number, message: string): Buffer {
  return Buffer.from(JSON.stringify(errorBody(dialectOf(url, fallback), status, `Skillgauge gateway: ${message}`)));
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

/** It is not captured: no model was asked, and a stopped team's refusals would bury its real failures. */
export function refuseOverBudget(
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
  budget: StoppingBudget,
): void {
  measure('relayed_calls_total', { provider: route.provider, outcome: 'over_budget' });
  const message = `Skillgauge gateway: ${describeStop(budget, 'its model calls are refused')}`;
  const { status, body } = billingError(dialectOf(route.path, route.api), message);
  response.setHeader('x-should-retry', 'false');
  // A client that is cut off while it still sends would see a broken connection, and try again.
  request.on('end', () => sendJson(response, status, Buffer.from(JSON.stringify(body)))).resume();
}
