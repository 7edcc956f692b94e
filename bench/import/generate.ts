import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { type Random, seededRandom } from '@/demo/random';

const START = Date.UTC(2026, 2, 1);
const TURNS = 20;

export interface Writer {
  random: Random;
  prose(bytes: number): string;
  /** A few seconds later on each call. */
  timestamp(): string;
}

/** Real prose and code, since made-up words neither compress nor index as they do. */
function libraryReadmes(): string {
  const folder = packagePath('node_modules');
  const paths = readdirSync(folder).map((name) => join(folder, name, 'README.md'));
  const text = paths.filter(existsSync).map((path) => readFileSync(path, 'utf8'));
  return text.join('\n').replace(/[^\n -~]/g, '');
}

export function createWriter(seed: number): Writer {
  const random = seededRandom(seed);
  const text = libraryReadmes();
  let now = START;
  return {
    random,
    prose(bytes) {
      const start = random.between(0, text.length - bytes);
      return text.slice(start, start + bytes);
    },
    timestamp() {
      now += random.between(500, 5000);
      return new Date(now).toISOString();
    },
  };
}

function exchange({ random, timestamp }: Writer, request: object, content: string): object {
  const usage = { prompt_tokens: random.between(1000, 9000), completion_tokens: random.between(20, 400) };
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
  return {
    id: random.hex(24),
    timestamp: timestamp(),
    duration_ms: random.between(300, 9000),
    request: { model: 'gpt-5-mini', ...request },
    response: { id: `chatcmpl-${random.hex(24)}`, object: 'chat.completion', model: 'gpt-5-mini', choices, usage },
  };
}

/** Captures of 8 KB in which nothing repeats. */
export function* distinctCaptures(writer: Writer): Iterable<object> {
  const { prose } = writer;
  for (;;) {
    const messages = [
      { role: 'system', content: prose(2000) },
      { role: 'user', content: prose(4500) },
    ];
    yield exchange(writer, { messages }, prose(1000));
  }
}

/** Conversations of 20 calls, each resending the tools, the system prompt and the history: 36 KB a call on average. */
export function* conversations(writer: Writer): Iterable<object> {
  const { prose } = writer;
  const system = { role: 'system', content: prose(6000) };
  const tools = Array.from({ length: 12 }, (_, index) => {
    const parameters = { type: 'object', properties: { query: { type: 'string', description: prose(150) } } };
    return { type: 'function', function: { name: `tool_${index}`, description: prose(400), parameters } };
  });
  for (;;) {
    const messages = [system];
    for (let turn = 0; turn < TURNS; turn++) {
      const content = prose(700);
      messages.push({ role: 'user', content: prose(1250) });
      yield exchange(writer, { tools, messages }, content);
      messages.push({ role: 'assistant', content });
    }
  }
}

export interface Generated {
  path: string;
  lines: number;
  bytes: number;
}

/** Writes values as JSONL until they end or the file has `size` bytes. */
export function writeLines(path: string, values: Iterable<object>, size: number = Infinity): Generated {
  const file = openSync(path, 'w');
  const written = { path, lines: 0, bytes: 0 };
  for (const value of values) {
    const line = Buffer.from(`${JSON.stringify(value)}\n`);
    writeFileSync(file, line);
    written.lines++;
    written.bytes += line.length;
    if (written.bytes >= size) break;
  }
  closeSync(file);
  return written;
}
