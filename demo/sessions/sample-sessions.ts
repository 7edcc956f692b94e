import { InputReader } from '@/core/importers/input-reader';
import { LineSplitter } from '@/core/importers/split/line-splitter';
import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';
import { seededRandom } from '@/demo/random';
import { MODELS } from '@/demo/story/settings';
import { SampleClaudeCodeLog } from './claude-code-log';
import { SampleCodexLog } from './codex-log';
import { BUGS } from './repository';
import { playFix, playLongSession } from './scripts';
import type { SessionLog } from './session-log';

export const CODING_TEAM = 'engineering';
const SESSIONS = 44;
const DAYS = 26;
const LONG_SESSION_AT = 37;

const PEOPLE = [
  { user: 'developer-1', Log: SampleClaudeCodeLog, model: MODELS.medium, repository: 'shop-api' },
  { user: 'developer-2', Log: SampleClaudeCodeLog, model: MODELS.small, repository: 'shop-web' },
  { user: 'developer-3', Log: SampleCodexLog, model: MODELS.small, repository: 'shop-api' },
  { user: 'developer-4', Log: SampleClaudeCodeLog, model: MODELS.small, repository: 'shop-api' },
];

/** What the importers read from a session's files. */
export function importLog({ files }: SessionLog, labels: { team: string; user: string }): CaptureRecord[] {
  return files.flatMap((lines) => {
    const reader = new InputReader(new LineSplitter());
    const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    return [...reader.push(bytes), ...reader.finish(false)].map((found) => {
      if ('record' in found) return { ...found.record, ...labels };
      throw new Error(`A sample log is not a valid one: ${JSON.stringify(found)}`);
    });
  });
}

/** A few weeks of one team's coding sessions, oldest first. `seed-database` is fixed halfway through. */
export function sampleSessions(now: number, seed: number = 1): CaptureRecord[] {
  const random = seededRandom(seed);
  return Array.from({ length: SESSIONS }, (_, at) => {
    const { user, Log, model, repository } = random.pick(PEOPLE);
    const age = DAYS * DAY_MS * (1 - (at + 1) / SESSIONS) + random.between(5 * HOUR_MS, 12 * HOUR_MS);
    const log = new Log({ random, model, cwd: `/home/${user}/${repository}`, start: Math.round(now - age) });
    if (at === LONG_SESSION_AT) playLongSession(log, BUGS);
    else playFix(log, random.pick(BUGS), at < SESSIONS / 2 ? 1 : 2);
    return importLog(log, { team: CODING_TEAM, user });
  }).flat();
}
