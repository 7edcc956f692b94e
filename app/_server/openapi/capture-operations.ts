import { z } from 'zod';
import { noteSchema } from '@/core/captures/annotation';
import {
  captureFiltersSchema,
  captureQuerySchema,
  findingQuerySchema,
  sessionQuerySchema,
} from '@/core/captures/filters';
import { deletionRequestSchema, deletionSchema } from '@/core/erasure/deletion';
import { importReportSchema } from '@/core/importers/report-schema';
import { trialFileSchema } from '@/services/captures/get-trial-work';
import { tailQuerySchema } from '@/services/captures/tail/tail-captures';
import { failureQuerySchema } from '@/services/failures/list-failure-groups';
import { fixRequestSchema } from '@/services/proposals/from-captures/propose-from-captures';
import { annotation, capture, captureSummary, failureGroup, finding, trialWork } from './capture-answers';
import type { Operation } from './operation';
import { proposal } from './run-answers';
import { listOf, pageOf } from './shapes';

const label = z.string().optional().describe("Labels every capture, in place of each one's own");
const importLabels = z.object({ team: label, project: label });

export const CAPTURE_OPERATIONS: Operation[] = [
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
    id: 'getTrialWork',
    method: 'get',
    path: '/api/v1/captures/{id}/work',
    summary: 'The commands that a trial ran and the files that it changed',
    answer: trialWork,
  },
  {
    id: 'getTrialFile',
    method: 'get',
    path: '/api/v1/captures/{id}/file',
    summary: 'Download a file as a trial left it',
    query: trialFileSchema,
    returns: "The file's bytes",
    media: 'application/octet-stream',
  },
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
    id: 'importCaptures',
    method: 'post',
    path: '/api/v1/captures',
    summary:
      'Import capture JSONL, an agent log or a trace file, plain or packed with gzip or zstd. Bad lines are reported, with status 200',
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
    answer: z.object({ items: z.array(failureGroup), next_cursor: z.string().nullable(), total: z.int() }),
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
    id: 'deleteCaptures',
    method: 'post',
    path: '/api/v1/deletions',
    summary: "Count, and delete for good, a capture, a session or a user's captures",
    body: deletionRequestSchema,
    answer: deletionSchema,
  },
];
