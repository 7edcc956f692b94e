import { z } from 'zod';
import { runReceiptSchema, runReportSchema } from '@/core/benchmark/run-report';
import { noteSchema } from '@/core/capture/annotation';
import {
  captureQuerySchema,
  costFiltersSchema,
  costQuerySchema,
  findingQuerySchema,
  sessionQuerySchema,
} from '@/core/capture/filters';
import { budgetSchema } from '@/core/costs/budget';
import { importReportSchema } from '@/core/importers/report';
import { alertQuerySchema } from '@/services/alerts/list-alerts';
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
import { fixRequestSchema } from '@/services/traffic/propose-from-captures';

export interface Operation {
  id: string;
  method: 'get' | 'post' | 'delete';
  path: string;
  summary: string;
  query?: z.ZodType;
  /** A JSON body's schema, or the media types of a raw one. */
  body?: z.ZodType | string[];
  answer?: z.ZodType;
  status?: number;
  /** Needs no key. */
  open?: boolean;
}

/** The public API. A test holds this list to the route files. */
export const OPERATIONS: Operation[] = [
  {
    id: 'getHealth',
    method: 'get',
    path: '/api/health',
    summary: 'Whether the database answers and the workers take jobs',
    answer: z.object({ status: z.literal('ok'), worker: z.enum(['ok', 'stalled', 'not_started']) }),
    open: true,
  },
  { id: 'getOpenApi', method: 'get', path: '/api/v1/openapi.json', summary: 'This document' },
  { id: 'getMe', method: 'get', path: '/api/v1/me', summary: 'The team and role of the key' },
  {
    id: 'listCaptures',
    method: 'get',
    path: '/api/v1/captures',
    summary: 'Captures, newest first, as {items, next_cursor}',
    query: captureQuerySchema,
  },
  { id: 'getCapture', method: 'get', path: '/api/v1/captures/{id}', summary: 'One capture in full' },
  {
    id: 'getCosts',
    method: 'get',
    path: '/api/v1/costs',
    summary: 'Tokens and cost by team, user, project, model, skill, MCP server or day, as {rows, total}',
    query: costQuerySchema,
  },
  {
    id: 'exportCosts',
    method: 'get',
    path: '/api/v1/costs/csv',
    summary: 'The same rows as CSV',
    query: costQuerySchema,
  },
  {
    id: 'summarizeCosts',
    method: 'get',
    path: '/api/v1/costs/summary',
    summary: 'Cost against the period before, with cache savings and spend on failures and benchmarks',
    query: costQuerySchema,
  },
  {
    id: 'forecastCosts',
    method: 'get',
    path: '/api/v1/costs/forecast',
    summary: "This month's spend, so far and at its end",
    query: costFiltersSchema.omit({ from: true, to: true }),
  },
  {
    id: 'dearestSessions',
    method: 'get',
    path: '/api/v1/costs/sessions',
    summary: 'The dearest sessions',
    query: dearestQuerySchema,
  },
  {
    id: 'whatIf',
    method: 'get',
    path: '/api/v1/costs/what-if',
    summary: 'What the same tokens would cost on another model',
    query: whatIfQuerySchema,
  },
  { id: 'listBudgets', method: 'get', path: '/api/v1/budgets', summary: "Budgets, with this month's spend" },
  { id: 'setBudget', method: 'post', path: '/api/v1/budgets', summary: "Set a team's budget", body: budgetSchema },
  { id: 'removeBudget', method: 'delete', path: '/api/v1/budgets/{team}', summary: "Remove a team's budget" },
  { id: 'listAlerts', method: 'get', path: '/api/v1/alerts', summary: 'Alerts, newest first', query: alertQuerySchema },
  { id: 'dismissAlert', method: 'post', path: '/api/v1/alerts/{id}/dismiss', summary: 'Close an alert' },
  {
    id: 'importCaptures',
    method: 'post',
    path: '/api/v1/captures',
    summary: 'Import capture JSONL, an agent log or a trace file, plain or gzipped',
    query: z.object({ team: z.string(), project: z.string(), file: z.string() }).partial(),
    body: ['application/octet-stream'],
    answer: importReportSchema,
  },
  {
    id: 'exportTraces',
    method: 'post',
    path: '/v1/traces',
    summary: 'Receive traces as OTLP over HTTP',
    query: z.object({ team: z.string(), project: z.string() }).partial(),
    body: ['application/json', 'application/x-protobuf'],
  },
  { id: 'listRuns', method: 'get', path: '/api/v1/runs', summary: 'Runs, newest first', query: runQuerySchema },
  {
    id: 'queueRun',
    method: 'post',
    path: '/api/v1/runs',
    summary: 'Have a worker run a benchmark of the workspace',
    body: queueRunSchema,
  },
  { id: 'getRun', method: 'get', path: '/api/v1/runs/{id}', summary: 'One run with its prompts, by id or name' },
  {
    id: 'compareRuns',
    method: 'get',
    path: '/api/v1/comparison',
    summary: 'The verdict on one run against another, each by id or name',
    query: comparisonQuerySchema,
  },
  {
    id: 'cancelRun',
    method: 'post',
    path: '/api/v1/runs/{id}/cancel',
    summary: 'Cancel a run and those started beside it',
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
    summary: 'Proposals, newest first, as {items, next_cursor}',
    query: proposalQuerySchema,
  },
  {
    id: 'queueProposal',
    method: 'post',
    path: '/api/v1/proposals',
    summary: 'Have a worker write and test a fix from a run',
    body: proposalRequestSchema,
  },
  { id: 'getProposal', method: 'get', path: '/api/v1/proposals/{id}', summary: 'One proposal in full' },
  { id: 'getProposalPatch', method: 'get', path: '/api/v1/proposals/{id}/patch', summary: 'Its edit as a patch file' },
  {
    id: 'approveProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/approve',
    summary: 'Approve it, which writes SKILL.md; 409 unless it is pending',
  },
  {
    id: 'rejectProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/reject',
    summary: 'Reject it',
    body: z.object({ reason: z.string().optional() }),
  },
  {
    id: 'rebaseProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/rebase',
    summary: 'Test a stale proposal on the current version, as a new one',
  },
  {
    id: 'cancelProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/cancel',
    summary: 'Stop one that is being prepared',
  },
  {
    id: 'annotateCapture',
    method: 'post',
    path: '/api/v1/captures/{id}/annotations',
    summary: 'Add a note to a capture',
    body: noteSchema,
  },
  {
    id: 'listFailures',
    method: 'get',
    path: '/api/v1/failures',
    summary: 'Failing captures by cause, the worst first, as {items}',
    query: failureQuerySchema,
  },
  {
    id: 'fixFailure',
    method: 'post',
    path: '/api/v1/failures/{id}/fix',
    summary: "Have a fix proposed from a failure group's captures",
    body: fixRequestSchema,
  },
  {
    id: 'listContextFindings',
    method: 'get',
    path: '/api/v1/context/findings',
    summary: 'What wastes input tokens, the dearest a month first, as {items}',
    query: findingQuerySchema,
  },
  {
    id: 'getSessionContext',
    method: 'get',
    path: '/api/v1/context/session',
    summary: "A session's input tokens by kind, call by call",
    query: sessionQuerySchema,
  },
  { id: 'listLoops', method: 'get', path: '/api/v1/loops', summary: 'Loops, newest first', query: loopQuerySchema },
  { id: 'startLoop', method: 'post', path: '/api/v1/loops', summary: 'Start a loop', body: queueLoopSchema },
  { id: 'getLoop', method: 'get', path: '/api/v1/loops/{id}', summary: 'One loop, with its candidates and proposal' },
  { id: 'cancelLoop', method: 'post', path: '/api/v1/loops/{id}/cancel', summary: 'Stop a loop' },
  { id: 'resumeLoop', method: 'post', path: '/api/v1/loops/{id}/resume', summary: 'Take up one that was broken off' },
];
