import { constants, createWriteStream } from 'node:fs';
import { chmod, copyFile, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Database } from 'node-sqlite3-wasm';
import { packagePath } from '@/adapters/package-files';
import { SkillgaugeError, systemCode } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import type { Bytes } from './byte-stream';

// opencode keeps its sessions in SQLite. A private copy is read, so that opencode's own file is never locked or changed.

export interface DatabaseSource {
  /** Where the bytes lie, if in a file: its write-ahead log is then read too. */
  path?: string;
  /** The state in which each session was last read. Those that have not changed are left out, and the rest noted. */
  sessions?: Map<string, string>;
}

const COPY_TRIES = 5;
const CHUNK_CHARACTERS = 256 * 1024;

const TABLES =
  "select count(*) as found from sqlite_master where type = 'table' and name in ('session', 'message', 'part')";
const INDEXES = `
  create index if not exists message_session_time_created_id_idx on message (session_id, time_created, id);
  create index if not exists part_message_id_id_idx on part (message_id, id)`;
/** A parent comes before its sub-agents and its forks. */
const SESSIONS = `
  select *,
    (select count(*) || ':' || max(time_updated) from message where session_id = session.id) as state
  from session order by time_created`;

export function isDatabase(head: Buffer): boolean {
  return head.toString('latin1', 0, 16) === 'SQLite format 3\0';
}

async function copyPrivately(from: string, to: string): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await chmod(to, 0o600);
}

/** A partial copy of the write-ahead log is valid, but the database must not change while the two are copied. */
async function copyDatabase(path: string, copy: string): Promise<void> {
  for (let tries = 0; tries < COPY_TRIES; tries++) {
    const before = await stat(path);
    await copyPrivately(path, copy);
    await rm(`${copy}-wal`, { force: true });
    await copyPrivately(`${path}-wal`, `${copy}-wal`).catch((error) => {
      if (systemCode(error) !== 'ENOENT') throw error;
    });
    if ((await stat(path)).ctimeMs === before.ctimeMs) return;
  }
  throw new SkillgaugeError('unavailable', 'The database kept changing while it was copied. Try again.');
}

async function* withinLimit(chunks: Bytes): Bytes {
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total > LIMITS.uploadBytes)
      throw new SkillgaugeError('too_large', `Larger than the limit of ${LIMITS.uploadBytes / 2 ** 30} GB.`);
    yield chunk;
  }
}

function openDatabase(file: string): Database {
  // Loaded in a way that bundlers do not follow, since it reads a WebAssembly file that lies beside it.
  const load = process.getBuiltinModule('node:module').createRequire(packagePath('package.json'));
  const sqlite: typeof import('node-sqlite3-wasm') = load('node-sqlite3-wasm');
  return new sqlite.Database(file, { fileMustExist: true });
}

function* linesOf(database: Database, sessions: DatabaseSource['sessions']): Generator<string> {
  // This build has no shared memory, without which SQLite reads a write-ahead log only in this mode.
  database.exec('pragma locking_mode = exclusive; pragma trusted_schema = off; pragma synchronous = off');
  if (database.get(TABLES)?.found !== 3)
    throw new SkillgaugeError('invalid', 'This SQLite database is not opencode’s.');
  database.exec(INDEXES);
  const messages = database.prepare('select id, data from message where session_id = ? order by time_created, id');
  const parts = database.prepare('select data from part where message_id = ? order by id');
  try {
    for (const { id, parent_id, directory, title, time_created, state } of database.all(SESSIONS)) {
      const info = { id, parentID: parent_id, directory, title, time: { created: time_created } };
      yield JSON.stringify({ info, messages: [] });
      if (sessions?.get(String(id)) === String(state)) continue;
      for (const message of messages.iterate(String(id))) {
        const held = parts.all(String(message.id)).map(({ data }) => data);
        yield `{"info":${message.data},"parts":[${held.join()}]}`.replaceAll('\n', ' ');
      }
      sessions?.set(String(id), String(state));
    }
  } finally {
    messages.finalize();
    parts.finalize();
  }
}

/** The database in these bytes as JSON Lines: each session as `opencode export` begins it, then each of its messages. */
export async function* opencodeLines(chunks: Bytes, { path, sessions }: DatabaseSource): Bytes {
  const folder = await mkdtemp(join(tmpdir(), 'skillgauge-import-'));
  const copy = join(folder, 'opencode.db');
  let database: Database | undefined;
  try {
    if (path === undefined) await pipeline(withinLimit(chunks), createWriteStream(copy));
    else {
      // Leaving the loop closes the file.
      for await (const _ of chunks) break;
      await copyDatabase(path, copy);
    }
    database = openDatabase(copy);
    let text = '';
    for (const line of linesOf(database, sessions)) {
      text += `${line}\n`;
      if (text.length < CHUNK_CHARACTERS) continue;
      yield Buffer.from(text);
      text = '';
    }
    yield Buffer.from(text);
  } finally {
    database?.close();
    await rm(folder, { recursive: true, force: true });
  }
}
