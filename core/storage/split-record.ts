import { isObject, type JsonObject } from '@/core/json';
import { type Piece, pieceOf } from './piece';

/** A record's JSON is `glue[0] + pieces[0] + glue[1] + …`, so there is one more glue than pieces. */
export interface SplitRecord {
  glue: string[];
  pieces: Piece[];
  /** For each piece, the number of the conversation that it is a message of, if any. */
  lists: (number | null)[];
}

const WRAPPERS = new Set(['request', 'body']);
const LISTS = new Set(['messages', 'input', 'contents', 'system']);
const WHOLES = new Set(['tools', 'functions', 'system', 'instructions', 'systemInstruction', 'system_instruction']);

/** Serialises a record, cutting it around each message, system prompt and tool list of its requests. */
export function splitRecord(record: JsonObject): SplitRecord {
  const glue: string[] = [];
  const pieces: Piece[] = [];
  const lists: SplitRecord['lists'] = [];
  let pending = '';
  let listCount = 0;

  function writePiece(value: unknown, list: number | null): void {
    const piece = pieceOf(value);
    if (typeof piece === 'string') {
      pending += piece;
      return;
    }
    glue.push(pending);
    pieces.push(piece);
    lists.push(list);
    pending = '';
  }

  function writeArray<Item>(items: Item[], writeItem: (item: Item) => void): void {
    pending += '[';
    items.forEach((item, index) => {
      if (index > 0) pending += ',';
      writeItem(item);
    });
    pending += ']';
  }

  function writeField(key: string, value: unknown): void {
    if (WRAPPERS.has(key) && isObject(value)) writeObject(value);
    else if (key === 'calls' && Array.isArray(value) && value.every(isObject)) writeArray(value, writeObject);
    else if (LISTS.has(key) && Array.isArray(value)) {
      const list = listCount++;
      writeArray(value, (item) => writePiece(item, list));
    } else if (WHOLES.has(key)) writePiece(value, null);
    else pending += JSON.stringify(value);
  }

  function writeObject(object: JsonObject): void {
    let separator = '';
    pending += '{';
    for (const key of Object.keys(object)) {
      if (object[key] === undefined) continue;
      pending += `${separator}${JSON.stringify(key)}:`;
      separator = ',';
      writeField(key, object[key]);
    }
    pending += '}';
  }

  writeObject(record);
  glue.push(pending);
  return { glue, pieces, lists };
}

export function interleave<Item>(glue: string[], items: Item[], textOf: (item: Item, index: number) => string): string {
  return items.reduce((text, item, index) => text + textOf(item, index) + glue[index + 1], glue[0] ?? '');
}
