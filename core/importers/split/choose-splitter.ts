import { DocumentSplitter } from './document-splitter';
import { LineSplitter } from './line-splitter';
import { ProtobufSplitter } from './protobuf-splitter';
import type { Splitter } from './splitter';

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
