import { runReceiptSchema, runReportSchema } from '@/core/runs/run-report';
import { comparisonQuerySchema } from '@/services/comparisons/compare-runs';
import { runQuerySchema } from '@/services/runs/list-runs';
import { queueRunSchema } from '@/services/runs/queue-run';
import type { Operation } from './operation';
import { comparison, run, runSummary } from './run-answers';
import { pageOf } from './shapes';

export const RUN_OPERATIONS: Operation[] = [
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
];
