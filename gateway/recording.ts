import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { encodeFrame } from '@/adapters/spool/frames';
import { countHeaders } from '@/core/dialects/bedrock-usage';
import { BodyCopy } from '@/core/gateway/body-copy';
import { type Body, decodeBody } from '@/core/gateway/decode-body';
import type { Arrival, Labels, RelayedCall } from '@/core/gateway/relayed-call';
import { maskSecrets } from '@/core/secrets/mask';
import { MASK } from '@/core/secrets/rule';
import { credentialsOf } from './headers';
import type { Route } from './routes';

/** Enough to reach the first token through an hour of pings. */
const MOST_ARRIVALS = 256;
const HARMLESS_PARAMETER = /^(?:alt|api-version|beta|stream|starting_after)=[\w.-]*$/;

export type Ending = Pick<RelayedCall, 'hung_up' | 'broken'>;

/** Any parameter might be a credential, so only those known to be none are kept. */
function recordedUrl({ origin, path }: Route): string {
  const [pathname, query] = path.split('?');
  const kept = query?.split('&').filter((parameter) => HARMLESS_PARAMETER.test(parameter));
  return maskSecrets(`${origin}${pathname}${kept?.length ? `?${kept.join('&')}` : ''}`);
}

function isStream(path: string, headers: IncomingHttpHeaders): boolean {
  return String(headers['content-type']).includes('text/event-stream') || path.includes(':streamGenerateContent');
}

/** What is kept of one billed call while it passes. Nothing is parsed here: that is the drain's work. */
export class Recording {
  readonly sent = new BodyCopy();
  private readonly received = new BodyCopy();
  private readonly startedAt = Date.now();
  private readonly clockStart = performance.now();
  private status = 0;
  private encoding: string | undefined;
  private awsEvents: true | undefined;
  private counts: RelayedCall['count_headers'];
  private arrivals: Arrival[] | undefined;

  constructor(
    private readonly request: IncomingMessage,
    private readonly route: Route,
    private readonly labels: Labels,
  ) {}

  get answered(): boolean {
    return this.status !== 0;
  }

  begin(status: number, headers: IncomingHttpHeaders): void {
    this.status = status;
    this.encoding = headers['content-encoding']?.toString();
    this.awsEvents = String(headers['content-type']).includes('vnd.amazon.eventstream') || undefined;
    this.counts = countHeaders(headers);
    if (this.awsEvents || isStream(this.route.path, headers)) this.arrivals = [];
  }

  receive(chunk: Buffer): void {
    this.received.add(chunk);
    if (this.arrivals && this.arrivals.length < MOST_ARRIVALS)
      this.arrivals.push([this.received.bytes, this.elapsed()]);
  }

  /** A promise only for a compressed error, which has to be unpacked before it can be masked. */
  frame(ending: Ending): Buffer[] | Promise<Buffer[]> {
    const call: RelayedCall = {
      id: randomUUID(),
      provider: this.route.provider,
      method: this.request.method ?? 'POST',
      url: recordedUrl(this.route),
      labels: this.labels,
      started_at: this.startedAt,
      duration_ms: this.elapsed(),
      status: this.status,
      request: { encoding: this.request.headers['content-encoding'], gap_at: this.sent.gapAt },
      response: { encoding: this.encoding, gap_at: this.received.gapAt, aws_events: this.awsEvents },
      count_headers: this.counts,
      arrivals: this.arrivals,
      hung_up: ending.hung_up,
      broken: ending.broken,
    };
    const reply = this.received.kept();
    if (this.status < 300) return encodeFrame(JSON.stringify(call), this.sent.kept(), reply);
    const body = { data: Buffer.concat(reply), gapAt: this.received.gapAt };
    if (!this.encoding && !this.awsEvents) return this.errorFrame(call, body);
    return decodeBody(body.data, call.response).then((decoded) => this.errorFrame(call, decoded));
  }

  /** Providers quote a rejected key, or the whole URL, in their errors. */
  private errorFrame(call: RelayedCall, { data, gapAt }: Body): Buffer[] {
    const text = credentialsOf(this.request.headers, this.route.path).reduce(
      (masked, credential) => masked.replaceAll(credential, MASK),
      data.toString('latin1', 0, gapAt),
    );
    const response = { gap_at: gapAt && text.length };
    return encodeFrame(JSON.stringify({ ...call, response }), this.sent.kept(), [Buffer.from(text, 'latin1')]);
  }

  private elapsed(): number {
    return Math.round((performance.now() - this.clockStart) * 10) / 10;
  }
}
