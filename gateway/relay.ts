import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { PassThrough } from 'node:stream';
import type { Dispatcher } from 'undici';
import { measure } from '@/adapters/metrics/measure';
import type { CapturePipeline } from './capture-pipeline';
import { requestHeaders, responseHeaders } from './headers';
import { errorJson, sendJson } from './own-replies';
import type { Ending, Recording } from './recording';
import { ReplyWriter } from './reply-writer';
import type { Route } from './routes';

/** A body this small comes in a read or two, and is cheaper to send whole than through a stream. */
const WHOLE_BODY_BYTES = 64 * 1024;
/** The status that nginx made customary for a client that left before any answer. */
const CLIENT_LEFT = 499;
const HUNG_UP = 'the client hung up before the provider answered.';
/** AWS's own answer blames the secret key, and quotes the session token. */
const SIGNATURE_REFUSED =
  'AWS refused the request’s signature. A Signature Version 4 covers the host and path, so one made for the gateway’s ' +
  'address cannot pass, and the gateway holds no key to sign again. Use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK).';

type Outcome = 'ok' | 'provider_error' | 'unreachable' | 'broken' | 'hung_up';

/** A failure to connect over several addresses has a code but no message. */
function reasonOf(error: NodeJS.ErrnoException): string {
  return error.message || error.code || error.name;
}

/** One call, passed from the client to the provider and back. */
export class Relay implements Dispatcher.DispatchHandler {
  private readonly writer: ReplyWriter;
  private controller: Dispatcher.DispatchController | undefined;
  private streamedBody: PassThrough | undefined;
  private dispatched = false;
  private ending: Ending | undefined;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly route: Route,
    private readonly recording: Recording | undefined,
    private readonly keep: CapturePipeline['keep'],
  ) {
    this.writer = new ReplyWriter(response, this);
  }

  start(): void {
    const { request } = this;
    this.response.on('close', () => this.onClientGone());
    if (request.headers['transfer-encoding'] || Number(request.headers['content-length']) > WHOLE_BODY_BYTES) {
      // undici destroys a body when its call fails, and the client's connection must live to carry the 502.
      this.streamedBody = request.pipe(new PassThrough({ highWaterMark: WHOLE_BODY_BYTES }).on('error', () => {}));
      request.on('data', (chunk: Buffer) => this.recording?.sent.add(chunk));
      this.dispatch(this.streamedBody);
      return;
    }
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      const body = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
      if (body) this.recording?.sent.add(body);
      if (!this.ending) this.dispatch(body);
    });
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.ending) controller.abort(new Error(HUNG_UP));
  }

  onResponseStart(
    controller: Dispatcher.DispatchController,
    status: number,
    headers: IncomingHttpHeaders,
    text?: string,
  ): void {
    if (status < 200) return;
    if (status === 403 && String(headers['x-amzn-errortype']).startsWith('InvalidSignatureException')) {
      this.fail('provider_error', status, SIGNATURE_REFUSED);
      controller.abort(new Error(SIGNATURE_REFUSED));
      return;
    }
    // undici decodes the reason phrase as UTF-8, and Node refuses to send most of what lies beyond ASCII.
    const reason = text !== undefined && /^[ -~]+$/.test(text) ? text : undefined;
    const length = Number(headers['content-length'] ?? Infinity);
    this.writer.begin(status, reason, responseHeaders(controller.rawHeaders as Buffer[], headers), length);
    this.recording?.begin(status, headers);
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.writer.write(chunk);
  }

  onResponseEnd(): void {
    const rest = this.writer.take();
    this.finish(this.response.statusCode < 400 ? 'ok' : 'provider_error', {}, () => this.response.end(rest));
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    if (this.ending) return;
    const { provider, origin } = this.route;
    if (this.response.headersSent) {
      const rest = this.writer.take();
      const broken = `The reply from ${provider} broke off: ${reasonOf(error)}`;
      this.finish('broken', { broken }, () => this.writer.breakOff(rest));
    } else {
      this.fail('unreachable', 502, `no answer from ${provider} at ${origin}: ${reasonOf(error)}`);
    }
  }

  onWritten(data: Buffer): void {
    this.recording?.receive(data);
  }

  onFull(): void {
    const { controller } = this;
    if (!controller || controller.paused) return;
    controller.pause();
    this.response.once('drain', () => controller.resume());
  }

  private dispatch(body: Buffer | PassThrough | undefined): void {
    const { dispatcher, origin, path } = this.route;
    const { method = 'GET', rawHeaders, headers } = this.request;
    this.dispatched = true;
    dispatcher.dispatch({ origin, path, method, headers: requestHeaders(rawHeaders, headers), body }, this);
  }

  private onClientGone(): void {
    if (this.ending) return;
    // A request that was never sent in full cost nothing, and leaves no capture.
    if (!this.response.headersSent && this.dispatched && this.request.complete) this.ownError(CLIENT_LEFT, HUNG_UP);
    this.finish('hung_up', { hung_up: true });
    this.controller?.abort(new Error(HUNG_UP));
  }

  private ownError(status: number, message: string): Buffer {
    const body = errorJson(this.route.path, this.route.api, status, message);
    this.recording?.begin(status, {});
    this.recording?.receive(body);
    return body;
  }

  private fail(outcome: Outcome, status: number, message: string): void {
    const body = this.ownError(status, message);
    this.finish(outcome, {}, () => sendJson(this.response, status, body));
  }

  /** Spools the call before `endReply` sends its last bytes, so that a kill loses none that was answered. */
  private finish(outcome: Outcome, ending: Ending, endReply?: () => void): void {
    measure('relayed_calls_total', { provider: this.route.provider, outcome });
    this.ending = ending;
    const { request, recording } = this;
    if (this.streamedBody) request.unpipe(this.streamedBody).resume();
    if (recording?.answered && (request.readableEnded || request.socket.destroyed)) {
      this.keep(recording.frame(ending), endReply);
      return;
    }
    endReply?.();
    if (!recording?.answered) return;
    // The provider answered before the request had ended. Its client may wait for that answer before it sends the rest.
    const keep = (): void => {
      request.off('end', keep).socket.off('close', keep);
      this.keep(recording.frame(ending));
    };
    request.on('end', keep).socket.on('close', keep);
  }
}
