import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Writer, writeLines } from './generate';

const CALLS_PER_SESSION = 60;

/** As in real logs, a reply spans several lines, and a tool's output is written twice. */
function* claudeSession({ random, prose, timestamp }: Writer, sessionId: string): Iterable<object> {
  const line = (type: string, fields: object): object => ({
    isSidechain: false,
    cwd: '/home/dev/shop',
    sessionId,
    version: '2.1.101',
    type,
    ...fields,
    uuid: random.hex(32),
    timestamp: timestamp(),
  });
  yield line('user', { message: { role: 'user', content: prose(400) } });
  for (let call = 0; call < CALLS_PER_SESSION; call++) {
    const [id, requestId, toolId] = ['msg_', 'req_', 'toolu_'].map((prefix) => prefix + random.hex(24));
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: random.between(200, 3000),
      cache_read_input_tokens: 15_000 + call * 1500,
      output_tokens: random.between(50, 900),
    };
    const blocks = [
      { type: 'thinking', thinking: prose(400), signature: random.hex(700) },
      { type: 'text', text: prose(200) },
      { type: 'tool_use', id: toolId, name: 'Bash', input: { command: prose(120) } },
    ];
    for (const block of blocks) {
      const message = { model: 'claude-sonnet-4-5-20250929', id, role: 'assistant', content: [block], usage };
      yield line('assistant', { message, requestId });
    }
    yield line('progress', { data: { type: 'hook_progress', hookEvent: 'PostToolUse' }, toolUseID: toolId });
    const stdout = prose(random.between(200, 7000));
    const content = [{ type: 'tool_result', tool_use_id: toolId, content: stdout, is_error: random.fraction() < 0.05 }];
    yield line('user', { message: { role: 'user', content }, toolUseResult: { stdout, stderr: '' } });
  }
}

/** Fills a Claude Code folder with about `size` bytes of sessions. */
export function writeClaudeLogs(writer: Writer, folder: string, size: number): { calls: number; bytes: number } {
  const project = join(folder, 'projects', 'shop');
  mkdirSync(project, { recursive: true });
  const written = { calls: 0, bytes: 0 };
  while (written.bytes < size) {
    const session = writer.random.hex(32);
    written.bytes += writeLines(join(project, `${session}.jsonl`), claudeSession(writer, session)).bytes;
    written.calls += CALLS_PER_SESSION;
  }
  return written;
}

/** Fills a folder with about `size` bytes of copies of real Claude Code logs, each copy under ids of its own. */
export function copyClaudeLogs(from: string, folder: string, size: number): number {
  const names = readdirSync(from);
  let bytes = 0;
  for (let at = 0; bytes < size; at++) {
    const copy = Math.floor(at / names.length)
      .toString(16)
      .padStart(3, '0');
    const log = readFileSync(join(from, names[at % names.length] as string), 'latin1')
      .replace(/"(?:msg|req|toolu)_/g, `$&${copy}`)
      .replace(/"[\da-f]{3}(?=[\da-f]{5}-[\da-f]{4}-)/g, `"${copy}`);
    writeFileSync(join(folder, `${at}.jsonl`), log, 'latin1');
    bytes += log.length;
  }
  return bytes;
}
