import { decodeTraceRequest } from '@/core/importers/otlp/protobuf';
import { HeldBytes } from './held-bytes';
import type { Entry, Splitter } from './splitter';

function decodeEntry(bytes: Uint8Array, line: number): Entry[] {
  try {
    return [{ line, value: decodeTraceRequest(bytes) }];
  } catch {
    return [{ line, reason: 'Not a whole OTLP trace request in protobuf.' }];
  }
}

/** An OTLP request in protobuf has no end mark, so the whole input is one entry. */
export class ProtobufSplitter implements Splitter {
  private readonly held = new HeldBytes(decodeEntry);
  readonly line = 1;

  get unfinished(): boolean {
    return this.held.size > 0;
  }

  push(chunk: Uint8Array): Entry[] {
    this.held.add(chunk);
    return [];
  }

  end(): Entry[] {
    return this.held.take(1);
  }

  pause(): Entry[] {
    return this.held.peek(1).some((entry) => 'reason' in entry) ? [] : this.end();
  }
}
