import type { ServerResponse } from 'node:http';

/**
 * Writes a reply to the client. Whatever arrived in one read leaves in one write before the event loop moves on,
 * so nothing waits, and a burst of small events costs one system call.
 */
export class ReplyWriter {
  private pending: Buffer[] = [];
  private scheduled = false;
  private bytesLeft = Infinity;

  constructor(
    private readonly response: ServerResponse,
    private readonly listener: { onWritten(data: Buffer): void; onFull(): void },
  ) {}

  begin(status: number, statusText: string | undefined, headers: string[], length: number): void {
    this.bytesLeft = length;
    this.response.sendDate = false;
    this.response.writeHead(status, statusText, headers);
    this.schedule();
  }

  write(chunk: Buffer): void {
    this.pending.push(chunk);
    this.bytesLeft -= chunk.length;
    this.schedule();
  }

  /** Takes what has not been written yet, which is then the caller's to send. */
  take(): Buffer | undefined {
    const data = this.pending.length > 1 ? Buffer.concat(this.pending) : this.pending[0];
    this.pending = [];
    this.scheduled = false;
    if (data) this.listener.onWritten(data);
    return data;
  }

  /** Passes on what came, then drops the connection, so that the client cannot take the reply for a whole one. */
  breakOff(rest: Buffer | undefined): void {
    this.response.write(rest ?? Buffer.alloc(0));
    const { socket, chunkedEncoding } = this.response;
    // An HTTP/1.0 client reads an orderly close as the end of the body.
    if (!chunkedEncoding && this.response.req.httpVersion === '1.0') socket?.resetAndDestroy();
    else if (socket) socket.destroySoon();
    else this.response.destroy();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    process.nextTick(() => this.flush());
  }

  private flush(): void {
    // The bytes that complete a reply of known length wait for its end, when the call is spooled.
    if (!this.scheduled || this.bytesLeft <= 0) return;
    const data = this.take();
    // An empty write sends the headers byte for byte, where `flushHeaders` would re-encode them as UTF-8.
    if (!this.response.write(data ?? Buffer.alloc(0))) this.listener.onFull();
  }
}
