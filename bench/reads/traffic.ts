import { createWriter, type Writer } from '@/bench/import/generate';
import type { CaptureRecord } from '@/core/records/record';
import { SampleClaudeCodeLog } from '@/demo/sessions/claude-code-log';
import { SampleCodexLog } from '@/demo/sessions/codex-log';
import { BUGS } from '@/demo/sessions/repository';
import { importLog } from '@/demo/sessions/sample-sessions';
import { playFix, playLongSession } from '@/demo/sessions/scripts';
import { bodies, issueList, type SampleTool, type Step, sampleServer } from '@/testing/agent-traffic';

export const SPAN_MS = 90 * 86_400_000;
/** Each team's share of the traffic, in percent, which is also how many people it has. */
export const TEAMS = { platform: 50, support: 25, growth: 12, data: 8, security: 4, legal: 1 };
export const TOPICS = ['orders', 'refunds', 'invoices', 'stock', 'reports'];
/** Said in one conversation in a thousand. */
export const RARE_WORD = 'quokka';
/** Its system prompt grows by 12 KB for the last quarter of the span. */
export const BLOATED_PROJECT = 'support-batch';
export const LONG_SESSION = 'marathon';

const MODELS = [
  { model: 'claude-sonnet-4-5', dialect: 'anthropic-messages', share: 40 },
  { model: 'gpt-5-mini', dialect: 'openai-responses', share: 25 },
  { model: 'gpt-4o', dialect: 'openai-chat', share: 15 },
  { model: 'gemini-2.5-flash', dialect: 'gemini', share: 12 },
  { model: 'claude-opus-4-1', dialect: 'anthropic-messages', share: 7 },
  { model: 'in-house-7b', dialect: 'openai-chat', share: 1 },
] as const;
/** The share of the captures that come from coding clients' logs. */
const CODING_SHARE = 0.2;
const CLIENTS = [
  { Log: SampleClaudeCodeLog, model: 'claude-sonnet-4-5', share: 2 },
  { Log: SampleCodexLog, model: 'gpt-5-mini', share: 1 },
];
/** No coding session lasts longer. */
const CODING_MS = 5 * 3_600_000;
const FAULTS = ['HTTP 400 Unknown field', 'HTTP 404 No such record', 'HTTP 429 Slow down', 'HTTP 500 Upstream broke'];

interface Project {
  team: keyof typeof TEAMS;
  project: string;
  system: string;
  tools: SampleTool[];
  share: number;
}

function projectsOf({ prose }: Writer): Project[] {
  return (Object.keys(TEAMS) as Project['team'][]).flatMap((team) => {
    const listing = TOPICS.map((topic) => `- ${team}-${topic}: Works with ${topic}.`).join('\n');
    return ['app', 'batch', 'lab'].map((kind, index) => ({
      team,
      project: `${team}-${kind}`,
      system: `${prose(1200)}\n<available_skills>\n${listing}\n</available_skills>`,
      tools: [
        ...sampleServer('shop', 3, 150),
        ...sampleServer(kind, 2, 150),
        ...(kind === 'lab' ? sampleServer('tracker', 30, 400) : []),
      ],
      share: TEAMS[team] / 3 ** index,
    }));
  });
}

function* conversation(writer: Writer, at: Project, start: number, calls: number, id: string): Iterable<CaptureRecord> {
  const { random, prose } = writer;
  const person = Math.floor(random.fraction() ** 2 * 2 * TEAMS[at.team]);
  const { model, dialect } = random.weighted(MODELS, (one) => one.share * (MODELS[person % 5] === one ? 8 : 1));
  const labels = { team: at.team, project: at.project, user: `${at.team}-${person}`, session: id, model };
  const origin = at.project.endsWith('batch') ? 'upload' : 'gateway';
  const skill = random.fraction() < 0.4 ? `${at.team}-${TOPICS[Math.floor(random.fraction() ** 2 * 5)]}` : null;
  const rare = random.fraction() < 0.001 ? ` ${RARE_WORD}` : '';
  let steps: Step[] = [];
  let time = start;
  for (let call = 0; call < calls; call++) {
    if (!steps.length || 'said' in (steps.at(-1) as Step)) {
      steps = [...(steps.length > 24 ? [] : steps), { user: `${prose(160)} ticket ${random.hex(8)}${rare}` }];
    }
    const loads = call === 0 && skill !== null;
    const tool = loads ? 'read_skill' : random.pick(at.tools.slice(0, 5)).name;
    const asks = call < calls - 1 && (loads || random.fraction() < 0.55);
    const reply: Step = asks
      ? { id: `call_${random.hex(12)}`, tool, input: loads ? { name: skill } : {} }
      : { said: prose(220) };
    const record = bodies(dialect, at.system, at.tools, [...steps, reply]);
    const input_tokens = Math.round(JSON.stringify(record.request).length / 4);
    const usage = {
      input_tokens,
      cache_read_tokens: call && input_tokens >> 1,
      output_tokens: random.between(20, 600),
    };
    const duration_ms = random.between(400, 9000);
    const timing = { timestamp: new Date(time).toISOString(), duration_ms };
    time += duration_ms + (asks ? random.between(50, 1500) : random.between(5000, 120_000));
    if (random.fraction() < 0.015) {
      const response = { status: random.pick([429, 429, 500, 529]), body: { error: { message: 'Try again later' } } };
      yield { ...record, ...labels, ...timing, origin, response };
      continue;
    }
    yield { ...record, ...labels, ...timing, origin, usage };
    steps.push(reply);
    if (!('id' in reply)) continue;
    const luck = random.fraction();
    const answer = luck > 0.998 ? issueList(call) : `HTTP 200 ${prose(350)}`;
    steps.push({ ...reply, result: luck < 0.07 ? `Error: ${random.pick(FAULTS)}` : answer });
  }
}

/** A session of the demo's kind. A skill has a new version halfway through the span. */
function codingSession(
  { random }: Writer,
  team: Project['team'],
  now: number,
  progress: number,
  long: boolean,
): CaptureRecord[] {
  const { Log, model } = random.weighted(CLIENTS, ({ share }) => share);
  const user = `${team}-${random.between(0, TEAMS[team])}`;
  const start = Math.round(now - Math.max(SPAN_MS * (1 - progress), CODING_MS));
  const log = new Log({ random, model, cwd: `/home/${user}/${team}-code`, start });
  if (long) playLongSession(log, BUGS);
  else playFix(log, random.pick(BUGS), progress < 0.5 ? 1 : 2);
  return importLog(log, { team, user });
}

/**
 * Agents' conversations, oldest first: a third have one call, most a handful, a few over a hundred, and one 500.
 * Coding sessions lie between them, and towards the end even the smallest team has an ordinary one and a long one.
 */
export function* traffic(count: number, now: number): Iterable<CaptureRecord> {
  const writer = createWriter(9);
  const { random } = writer;
  const projects = projectsOf(writer);
  const note = writer.prose(12_000);
  const owed = (Object.keys(TEAMS) as Project['team'][]).flatMap((team) =>
    [true, false].map((long) => ({ team, long })),
  );
  for (let made = 0, coded = 0, marathon = false; made < count; ) {
    const progress = made / count;
    if (coded < CODING_SHARE * made) {
      const due = progress > 0.7 ? owed.pop() : undefined;
      const team = due?.team ?? random.weighted(projects, ({ share }) => share).team;
      const records = codingSession(writer, team, now, progress, due?.long ?? false).slice(0, count - made);
      yield* records;
      coded += records.length;
      made += records.length;
      continue;
    }
    const long: boolean = !marathon && progress > 0.9;
    marathon ||= long;
    const usual = random.fraction() < 1 / 3 ? 1 : Math.min(Math.ceil(4 / random.fraction() ** 0.7), 150);
    const calls = Math.min(long ? 500 : usual, count - made);
    const project = random.weighted(projects, ({ share }) => share);
    const bloated = project.project === BLOATED_PROJECT && progress > 0.75;
    const at = bloated ? { ...project, system: `${project.system}\n\n${note}` } : project;
    const start = Math.min(now - SPAN_MS * (1 - progress), now - calls * 130_000);
    yield* conversation(writer, at, Math.round(start), calls, long ? LONG_SESSION : random.hex(16));
    made += calls;
  }
}
