import { decodeTraceRequest } from '@/core/importers/otlp/protobuf';
import { DocumentSplitter } from './document-splitter';
import { LineSplitter } from './line-splitter';
import { type Entry, HeldBytes, type Splitter } from './splitter';

function decodeEntry(bytes: Uint8Array, line: number): Entry[] {
  try {
    return [{ line, value: decodeTraceRequest(bytes) }];
  } catch {
    return [{ line, reason: 'Not a whole OTLP trace request in protobuf.' }];
  }
}

/** An OTLP request in protobuf has no end mark, so the whole input is one entry. */
class ProtobufSplitter implements Splitter {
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

/** How much of an input's start decides how it is read. */
export const HEAD_BYTES = 64 * 1024;

const LIST_OF_OBJECTS = /^\[\s*(?:[{\]]|$)|^\[[ \t\r]*\n/;
/** A first line that is not a whole object, and a second that continues it. */
const OBJECT_OVER_LINES = /^\{(?:[^\n]*[^}\s])?[ \t\r]*\n(?:\r?\n)*[ \t"}\],]/;

/** A trace request opens with field 1 (0x0a), and its spans are in a field 2 (0x12), a byte that JSON never holds. */
function isProtobuf(head: Uint8Array): boolean {
  return head[0] === 0x0a && head.includes(0x12);
}

export function chooseSplitter(head: Uint8Array): Splitter {
  if (isProtobuf(head)) return new ProtobufSplitter();
  const text = new TextDecoder().decode(head).trimStart();
  return LIST_OF_OBJECTS.test(text) || OBJECT_OVER_LINES.test(text) ? new DocumentSplitter() : new LineSplitter();
}

/** Whether any line at the start could open a JSON value. Reading on through other files would be a waste. */
export function mayHoldCaptures(head: Uint8Array): boolean {
  return isProtobuf(head) || /^[ \t]*(?:\[[ \t\r\n]*)?\{\s*"/m.test(new TextDecoder().decode(head));
}
