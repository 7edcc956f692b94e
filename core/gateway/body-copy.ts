import { LIMITS } from '@/core/limits';

/** What is kept of each end of a body that is past the limit. A reply's usage comes last. */
export const KEPT_END_BYTES = 512 * 1024;

/** A copy of a body as it passes: all of it up to the limit, and only its two ends beyond. */
export class BodyCopy {
  /** Every byte seen, kept or not. */
  bytes = 0;
  private pieces: Buffer[] = [];
  private piecesBytes = 0;
  private start: Buffer | undefined;

  constructor(private readonly limit: number = LIMITS.documentBytes) {}

  /** The offset in `kept()` at which the middle is left out, if it is. */
  get gapAt(): number | undefined {
    return this.start?.length;
  }

  add(chunk: Buffer): void {
    this.pieces.push(chunk);
    this.bytes += chunk.length;
    this.piecesBytes += chunk.length;
    if (this.bytes <= this.limit) return;
    this.start ??= Buffer.concat(this.pieces, Math.min(KEPT_END_BYTES, this.limit));
    let surplus = 0;
    for (const piece of this.pieces) {
      if (this.piecesBytes - piece.length < KEPT_END_BYTES) break;
      this.piecesBytes -= piece.length;
      surplus += 1;
    }
    this.pieces.splice(0, surplus);
  }

  kept(): Buffer[] {
    return this.start ? [this.start, Buffer.concat(this.pieces).subarray(-KEPT_END_BYTES)] : this.pieces;
  }
}
