import { jsonBody } from '@/app/_server/request-body';
import { parseInput } from '@/core/parse-input';
import { runReceiptSchema, runReportSchema } from '@/core/runs/run-report';
import { compareRuns, comparisonQuerySchema } from '@/services/comparisons/compare-runs';
import { receiveRun } from '@/services/running/receive-run';
import { cancelRun } from '@/services/runs/cancel-run';
import { getRun } from '@/services/runs/get-run';
import { listRuns, runQuerySchema } from '@/services/runs/list-runs';
import { type QueueRunInput, queueRun, queueRunSchema } from '@/services/runs/queue-run';
import { type Operation, operation } from './operation';
import { comparison, run, runSummary } from './run-answers';
import { pageOf } from './shapes';

export const RUN_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/runs', {
    id: 'listRuns',
    summary: 'Runs, newest first',
    answer: pageOf(runSummary),
    query: runQuerySchema,
    handler: ({ actor, query }) => listRuns(actor, query),
  }),
  operation('post', '/api/v1/runs', {
    id: 'queueRun',
    summary: 'Have a worker run a benchmark; poll the run until it is no longer queued or running',
    answer: run,
    body: queueRunSchema,
    handler: async ({ actor, request }) => queueRun(actor, (await jsonBody(request)) as QueueRunInput),
  }),
  operation('get', '/api/v1/runs/{id}', {
    id: 'getRun',
    summary: 'One run with its prompts, by id or name',
    answer: run,
    handler: ({ actor, params }) => getRun(actor, params.id),
  }),
  operation('get', '/api/v1/comparison', {
    id: 'compareRuns',
    summary: 'The verdict on one run against another, each by id or name',
    answer: comparison,
    query: comparisonQuerySchema,
    handler: ({ actor, query }) => compareRuns(actor, parseInput(comparisonQuerySchema, query)),
  }),
  operation('post', '/api/v1/runs/{id}/cancel', {
    id: 'cancelRun',
    summary: 'Cancel a run and those started beside it',
    answer: run,
    handler: ({ actor, params }) => cancelRun(actor, params.id),
  }),
  operation('post', '/api/v1/runs/reports', {
    id: 'reportRun',
    summary: 'Store a run that was executed elsewhere, as `run --server` does',
    body: runReportSchema,
    answer: runReceiptSchema,
    handler: async ({ actor, request }) => receiveRun(actor, await jsonBody(request)),
  }),
];
