import { z } from 'zod';
import { runReceiptSchema, runReportSchema } from '@/core/benchmark/run-report';
import { noteSchema } from '@/core/capture/annotation';
import {
  captureFiltersSchema,
  captureQuerySchema,
  costFiltersSchema,
  costQuerySchema,
  findingQuerySchema,
  sessionQuerySchema,
} from '@/core/capture/filters';
import { budgetSchema } from '@/core/costs/budget';
import { deletionRequestSchema, deletionSchema } from '@/core/erasure/deletion';
import { retentionChangeSchema, retentionRequestSchema, retentionSchema } from '@/core/erasure/retention';
import { importReportSchema } from '@/core/importers/report-schema';
import { healthSchema } from '@/core/system/health';
import { alertQuerySchema } from '@/services/alerts/list-alerts';
import { auditQuerySchema } from '@/services/audit/list-audit';
import { tailQuerySchema } from '@/services/captures/tail/tail-captures';
import { comparisonQuerySchema } from '@/services/comparisons/compare-runs';
import { dearestQuerySchema } from '@/services/costs/dearest-sessions';
import { whatIfQuerySchema } from '@/services/costs/what-if';
import { failureQuerySchema } from '@/services/failures/list-failure-groups';
import { loopQuerySchema } from '@/services/loops/get-loop';
import { queueLoopSchema } from '@/services/loops/queue-loop';
import { proposalRequestSchema } from '@/services/proposals/create-proposal';
import { proposalQuerySchema } from '@/services/proposals/list-proposals';
import { runQuerySchema } from '@/services/runs/list-runs';
import { queueRunSchema } from '@/services/runs/queue-run';
import { gatewayReportsSchema } from '@/services/system/gateway-reports';
import { fixRequestSchema } from '@/services/traffic/propose-from-captures';
import { annotation, capture, captureSummary, failureGroup, finding } from './capture-answers';
import { alert, costReport } from './cost-answers';
import { comparison, loop, loopSummary, proposal, proposalSummary, run, runSummary } from './run-answers';
import { listOf, pageOf } from './shapes';

export interface Operation {
  id: string;
  method: 'get' | 'post' | 'delete';
  path: string;
  summary: string;
  query?: z.ZodType;
  /** A JSON body's schema, or the media types of a raw one. */
  body?: z.ZodType | string[];
  answer?: z.ZodType;
  /** The answer in words, where it has no schema. */
  returns?: string;
  /** Of an answer that is not JSON. */
  media?: string;
  status?: number;
  /** Needs no key. */
  open?: boolean;
}

const label = z.string().optional().describe("Labels every capture, in place of each one's own");
const importLabels = z.object({ team: label, project: label });

/** The public API. A test holds this list to the route files. */
export const OPERATIONS: Operation[] = [
  {
    id: 'getHealth',
    method: 'get',
    path: '/api/health',
    summary: 'Whether the database answers, and workers, queue and spools make progress',
    answer: healthSchema,
    open: true,
  },
  {
    id: 'getOpenApi',
    method: 'get',
    path: '/api/v1/openapi.json',
    summary: 'This API, for code generators',
    returns: 'OpenAPI 3.1',
  },
  {
    id: 'getMe',
    method: 'get',
    path: '/api/v1/me',
    summary: 'The team and role of the key',
    returns: '`{kind, name, team, admin, roles}`; `roles` maps teams to roles',
  },
  {
    id: 'reportGateways',
    method: 'post',
    path: '/api/v1/gateways',
    summary: 'How `proxy --server` tells of calls that it lost or cannot store',
    body: gatewayReportsSchema,
    answer: z.object({ recorded: z.int() }),
  },
  {
    id: 'listCaptures',
    method: 'get',
    path: '/api/v1/captures',
    summary: 'Captures, newest first',
    answer: pageOf(captureSummary),
    query: captureQuerySchema,
  },
  { id: 'getCapture', method: 'get', path: '/api/v1/captures/{id}', summary: 'One capture in full', answer: capture },
  {
    id: 'countCaptures',
    method: 'get',
    path: '/api/v1/captures/counts',
    summary: 'How many captures match, by outcome, team, model, project, user, origin and time',
    query: captureFiltersSchema,
    returns:
      '`{captures, failing, capped, outcome, facets, histogram}`. Where `capped` is true, only the newest matches were counted',
  },
  {
    id: 'tailCaptures',
    method: 'get',
    path: '/api/v1/captures/tail',
    summary: 'The matching captures that were stored or changed since an earlier answer',
    query: tailQuerySchema,
    returns:
      '`{items, overflowed, next_since}`. With no `since` there are no items yet. After `overflowed`, list the captures afresh',
  },
  {
    id: 'getCosts',
    method: 'get',
    path: '/api/v1/costs',
    summary: 'Tokens and cost by team, user, project, model, skill, MCP server or day',
    answer: costReport,
    query: costQuerySchema,
  },
  {
    id: 'exportCosts',
    method: 'get',
    path: '/api/v1/costs/csv',
    summary: 'The rows of the cost report as CSV',
    returns: 'UTF-8 with a byte order mark',
    media: 'text/csv',
    query: costQuerySchema,
  },
  {
    id: 'summarizeCosts',
    method: 'get',
    path: '/api/v1/costs/summary',
    summary: 'Cost against the period before, with cache savings and spend on failures and benchmarks',
    returns:
      '`{rows, total, previous, cache: {hit_rate, saved_usd}, failing, real, benchmark}`; rows have `previous_usd`',
    query: costQuerySchema,
  },
  {
    id: 'forecastCosts',
    method: 'get',
    path: '/api/v1/costs/forecast',
    summary: "This month's spend, so far and at its end",
    returns: '`{from, spent_usd, forecast_usd, unpriced}`',
    query: costFiltersSchema.omit({ from: true, to: true }),
  },
  {
    id: 'dearestSessions',
    method: 'get',
    path: '/api/v1/costs/sessions',
    summary: 'The dearest sessions',
    returns: '`{items: [{team, session, captures, unpriced, cost_usd, started_at}]}`',
    query: dearestQuerySchema,
  },
  {
    id: 'whatIf',
    method: 'get',
    path: '/api/v1/costs/what-if',
    summary: 'What the same tokens would cost on another model',
    returns: '`{model, captures, cost_usd, actual_usd, uncached_usd, unpriced: {captures, cost_usd}}`',
    query: whatIfQuerySchema,
  },
  {
    id: 'listBudgets',
    method: 'get',
    path: '/api/v1/budgets',
    summary: "Budgets, with this month's spend",
    returns: '`{items: [{team, monthly_usd, thresholds, tz, from, spent_usd, forecast_usd, unpriced, reached}]}`',
  },
  {
    id: 'setBudget',
    method: 'post',
    path: '/api/v1/budgets',
    summary: "Set a team's budget",
    returns: 'The budget',
    body: budgetSchema,
  },
  {
    id: 'removeBudget',
    method: 'delete',
    path: '/api/v1/budgets/{team}',
    summary: "Remove a team's budget",
    returns: 'The budget that was removed',
  },
  {
    id: 'listAudit',
    method: 'get',
    path: '/api/v1/audit',
    summary: 'The audit log, newest first. Needs an admin key',
    returns: '`{items: [{id, timestamp, actor_kind, actor, action, team, target, detail}], next_cursor}`',
    query: auditQuerySchema,
  },
  {
    id: 'listAlerts',
    method: 'get',
    path: '/api/v1/alerts',
    summary: 'Alerts, newest first',
    answer: listOf(alert),
    query: alertQuerySchema,
  },
  { id: 'dismissAlert', method: 'post', path: '/api/v1/alerts/{id}/dismiss', summary: 'Close an alert', answer: alert },
  {
    id: 'importCaptures',
    method: 'post',
    path: '/api/v1/captures',
    summary:
      'Import capture JSONL, an agent log or a trace file, plain or gzipped. Bad lines are reported, with status 200',
    query: importLabels.extend({
      file: z.string().optional().describe('Its name in the report'),
      in_folder: z.boolean().optional().describe('It was found in a folder: pass it over if it holds nothing known'),
    }),
    body: ['application/octet-stream'],
    answer: importReportSchema,
  },
  {
    id: 'exportTraces',
    method: 'post',
    path: '/v1/traces',
    summary: 'Receive traces as OTLP over HTTP',
    returns: "OTLP's export response in the request's encoding, with `partialSuccess` if spans were rejected",
    query: importLabels,
    body: ['application/json', 'application/x-protobuf'],
  },
  {
    id: 'listRuns',
    method: 'get',
    path: '/api/v1/runs',
    summary: 'Runs, newest first',
    answer: pageOf(runSummary),
    query: runQuerySchema,
  },
  {
    id: 'queueRun',
    method: 'post',
    path: '/api/v1/runs',
    summary: 'Have a worker run a benchmark; poll the run until it is no longer queued or running',
    answer: run,
    body: queueRunSchema,
  },
  {
    id: 'getRun',
    method: 'get',
    path: '/api/v1/runs/{id}',
    summary: 'One run with its prompts, by id or name',
    answer: run,
  },
  {
    id: 'compareRuns',
    method: 'get',
    path: '/api/v1/comparison',
    summary: 'The verdict on one run against another, each by id or name',
    answer: comparison,
    query: comparisonQuerySchema,
  },
  {
    id: 'cancelRun',
    method: 'post',
    path: '/api/v1/runs/{id}/cancel',
    summary: 'Cancel a run and those started beside it',
    answer: run,
  },
  {
    id: 'reportRun',
    method: 'post',
    path: '/api/v1/runs/reports',
    summary: 'Store a run that was executed elsewhere, as `run --server` does',
    body: runReportSchema,
    answer: runReceiptSchema,
  },
  {
    id: 'listProposals',
    method: 'get',
    path: '/api/v1/proposals',
    summary: 'Proposals, newest first',
    answer: pageOf(proposalSummary),
    query: proposalQuerySchema,
  },
  {
    id: 'queueProposal',
    method: 'post',
    path: '/api/v1/proposals',
    summary: 'Have a worker write and test a fix from a run',
    answer: proposal,
    body: proposalRequestSchema,
  },
  {
    id: 'getProposal',
    method: 'get',
    path: '/api/v1/proposals/{id}',
    summary: 'One proposal in full',
    answer: proposal,
  },
  {
    id: 'getProposalPatch',
    method: 'get',
    path: '/api/v1/proposals/{id}/patch',
    summary: "A proposal's edit as a patch file",
    returns: 'A patch for `patch -p1` in the folder of the skill',
    media: 'text/x-diff',
  },
  {
    id: 'approveProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/approve',
    summary: 'Approve a proposal, which writes SKILL.md; 409 unless it is pending',
    answer: proposal,
  },
  {
    id: 'rejectProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/reject',
    summary: 'Reject a proposal',
    answer: proposal,
    body: z.object({ reason: z.string().optional() }),
  },
  {
    id: 'rebaseProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/rebase',
    summary: 'Test a stale proposal on the current version, as a new one',
    answer: proposal,
  },
  {
    id: 'cancelProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/cancel',
    summary: 'Stop a proposal that is being prepared',
    answer: proposal,
  },
  {
    id: 'annotateCapture',
    method: 'post',
    path: '/api/v1/captures/{id}/annotations',
    summary: 'Add a note to a capture',
    answer: annotation,
    body: noteSchema,
  },
  {
    id: 'listFailures',
    method: 'get',
    path: '/api/v1/failures',
    summary: 'Failing captures by cause, the worst first',
    answer: listOf(failureGroup),
    query: failureQuerySchema,
  },
  {
    id: 'fixFailure',
    method: 'post',
    path: '/api/v1/failures/{id}/fix',
    summary: "Have a fix proposed from a failure group's captures",
    answer: proposal,
    body: fixRequestSchema,
  },
  {
    id: 'listContextFindings',
    method: 'get',
    path: '/api/v1/context/findings',
    summary: 'What wastes input tokens, the dearest a month first',
    answer: listOf(finding),
    query: findingQuerySchema,
  },
  {
    id: 'getSessionContext',
    method: 'get',
    path: '/api/v1/context/session',
    summary: "A session's input tokens by kind, call by call",
    returns:
      '`{session, team, turns: [{turn, capture, timestamp, input_tokens, context}], paging: {page, size, total}}`',
    query: sessionQuerySchema,
  },
  {
    id: 'listLoops',
    method: 'get',
    path: '/api/v1/loops',
    summary: 'Loops, newest first',
    answer: listOf(loopSummary),
    query: loopQuerySchema,
  },
  {
    id: 'startLoop',
    method: 'post',
    path: '/api/v1/loops',
    summary: 'Start a loop',
    answer: loop,
    body: queueLoopSchema,
  },
  {
    id: 'getLoop',
    method: 'get',
    path: '/api/v1/loops/{id}',
    summary: 'One loop, with its candidates and proposal',
    answer: loop,
  },
  { id: 'cancelLoop', method: 'post', path: '/api/v1/loops/{id}/cancel', summary: 'Stop a loop', answer: loop },
  {
    id: 'resumeLoop',
    method: 'post',
    path: '/api/v1/loops/{id}/resume',
    summary: 'Take up a loop that was broken off',
    answer: loop,
  },
  {
    id: 'deleteCaptures',
    method: 'post',
    path: '/api/v1/deletions',
    summary: "Count, and delete for good, a capture, a session or a user's captures",
    body: deletionRequestSchema,
    answer: deletionSchema,
  },
  {
    id: 'listRetention',
    method: 'get',
    path: '/api/v1/retention',
    summary: 'How long each team keeps content',
    answer: listOf(retentionSchema),
  },
  {
    id: 'setRetention',
    method: 'post',
    path: '/api/v1/retention',
    summary: "Count what a team's retention period would drop, and set it",
    body: retentionRequestSchema,
    answer: retentionChangeSchema,
  },
];
