import { z } from 'zod';
import { ORIGINS } from '@/core/records/record';
import { callsQuerySchema, sessionFiltersSchema, sessionListSchema, turnsQuerySchema } from '@/core/sessions/queries';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import type {
  SessionDetail,
  SessionStats,
  SessionSummary,
  SignalDetail,
  Totals,
  TurnDetail,
} from '@/core/sessions/views';
import { completeSessionId, getSession } from '@/services/sessions/get-session';
import { listCalls } from '@/services/sessions/list-calls';
import { listSessions, sessionStats } from '@/services/sessions/list-sessions';
import { type Operation, operation } from './operation';
import { count, type Fields, maybeNumber, maybeText, pageOf, shape, text, time } from './shapes';

const kind = z.enum(SIGNAL_KINDS);

const totals: Fields<Totals> = {
  started_at: time,
  ended_at: time,
  calls: count,
  input_tokens: maybeNumber,
  output_tokens: maybeNumber,
  cost_usd: maybeNumber.describe('Over the priced calls'),
  unpriced: count,
  skills: z.array(text),
};

const facts = {
  session: text,
  team: text,
  title: maybeText,
  user: maybeText,
  project: maybeText,
  origin: z.enum(ORIGINS),
  signals: z.partialRecord(kind, count),
  ...totals,
};

const signal = shape<SignalDetail>('Signal', {
  kind,
  capture_id: text,
  timestamp: time,
  skill: maybeText,
  tool: maybeText,
  reason: maybeText.describe("The person's reason for declining"),
  correction: maybeText.describe('What a review found to be wrong'),
  quote: maybeText,
  error: maybeText.describe('The failure that kept coming'),
  cause: maybeText,
  times: maybeNumber,
  tokens: maybeNumber.describe('Sent again after the cache had expired'),
  cost_usd: maybeNumber,
});

const turn = shape<TurnDetail>('Turn', {
  number: count,
  capture_id: text,
  text: maybeText.describe("The person's whole message"),
  idle_ms: maybeNumber,
  ...totals,
  tool_calls: count,
  sub_agents: count,
  failing: count.describe('Calls that failed, routine failures aside'),
  ending: z.enum(['answered', 'interrupted', 'declined', 'error', 'unfinished']),
  reply: maybeText,
  signals: z.array(kind),
  signal_details: z.array(signal),
});

export const SESSION_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/sessions', {
    id: 'listSessions',
    summary: 'Sessions of real traffic, with their skills, signals and cost',
    query: sessionListSchema,
    answer: pageOf(shape<SessionSummary>('SessionSummary', { ...facts, turns: count })).extend({
      total: z.int(),
      capped: z.boolean().describe('The words of `q` are so common that older sessions may be missing'),
    }),
    handler: ({ actor, query }) => listSessions(actor, query),
  }),
  operation('get', '/api/v1/sessions/stats', {
    id: 'getSessionStats',
    summary: 'How many sessions, turns and signals match',
    query: sessionFiltersSchema,
    answer: shape<SessionStats>('SessionStats', {
      sessions: count,
      turns: count,
      cost_usd: maybeNumber,
      signals: z.record(kind, count),
      sessions_with: z.record(kind, count).describe('How many sessions have each kind of signal'),
    }),
    handler: ({ actor, query }) => sessionStats(actor, query),
  }),
  operation('get', '/api/v1/sessions/{id}', {
    id: 'getSession',
    summary: 'A session with a page of its turns. The start of an id will do, if no other shares it',
    query: turnsQuerySchema,
    answer: shape<SessionDetail>('Session', {
      ...facts,
      turns: z.array(turn),
      paging: z.object({ page: count, size: count, total: count }),
    }),
    handler: async ({ actor, params, query }) =>
      getSession(actor, await completeSessionId(actor, params.id, query), query),
  }),
  operation('get', '/api/v1/turns/calls', {
    id: 'listTurnCalls',
    summary: 'What an agent did in a turn, call by call, and the sub-agents that it started',
    query: callsQuerySchema,
    returns:
      '`{calls: [{capture, steps, timing, routine}], sub_agents: [{agent, brief, calls, cost_usd, capture_id}], paging}`',
    handler: ({ actor, query }) => listCalls(actor, { session: '', ...query }),
  }),
];
