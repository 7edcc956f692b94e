import { isObject, type JsonObject } from '@/core/json';

/** A stretch of a record's JSON that may recur in other records. */
export interface Piece {
  text: string;
  /** Pieces of one conversation share a number; a system prompt or a tool list has none. */
  list: number | null;
}

/** A record's JSON is `glue[0] + pieces[0] + glue[1] + …`, so there is one more glue than pieces. */
export interface SplitRecord {
  glue: string[];
  pieces: Piece[];
}

/** Below this, the reference to a block costs about as much as the text. */
const SMALLEST_PIECE = 200;

const WRAPPERS = new Set(['request', 'body']);
const LISTS = new Set(['messages', 'input', 'contents', 'system']);
const WHOLES = new Set(['tools', 'functions', 'system', 'instructions', 'systemInstruction', 'system_instruction']);

/** Serialises a record, cutting it around each message, system prompt and tool list of its requests. */
export function splitRecord(record: JsonObject): SplitRecord {
  const glue: string[] = [];
  const pieces: Piece[] = [];
  let pending = '';
  let lists = 0;

  function writePiece(value: unknown, list: number | null): void {
    const text = JSON.stringify(value) ?? 'null';
    if (text.length < SMALLEST_PIECE) {
      pending += text;
      return;
    }
    glue.push(pending);
    pieces.push({ text, list });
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
      const list = lists++;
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
  return { glue, pieces };
}

export function interleave(glue: string[], fillings: string[]): string {
  return glue.reduce((text, next, index) => text + fillings[index - 1] + next);
}
