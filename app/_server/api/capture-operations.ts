import { posix } from 'node:path';
import { z } from 'zod';
import { jsonBody } from '@/app/_server/request-body';
import { noteSchema } from '@/core/captures/annotation';
import {
  captureFiltersSchema,
  captureQuerySchema,
  findingQuerySchema,
  sessionQuerySchema,
} from '@/core/captures/filters';
import { deletionRequestSchema, deletionSchema } from '@/core/erasure/deletion';
import { importReportSchema } from '@/core/importers/report-schema';
import { annotateCapture } from '@/services/captures/annotations';
import { countCaptures } from '@/services/captures/counts/count-captures';
import { getCapture } from '@/services/captures/get-capture';
import { getTrialFile, getTrialWork, trialFileSchema } from '@/services/captures/get-trial-work';
import { listCaptures } from '@/services/captures/list-captures';
import { tailCaptures, tailQuerySchema } from '@/services/captures/tail/tail-captures';
import { getFindings } from '@/services/context/get-findings';
import { getSessionContext } from '@/services/context/get-session-context';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { failureQuerySchema, pageFailureGroups } from '@/services/failures/list-failure-groups';
import { listSignalGroups } from '@/services/failures/list-signal-groups';
import {
  fixRequestSchema,
  planFix,
  proposeFromCaptures,
} from '@/services/proposals/from-captures/propose-from-captures';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { annotation, capture, captureSummary, failureGroup, finding, signalGroup, trialWork } from './capture-answers';
import { type Operation, operation } from './operation';
import { estimate, proposal } from './run-answers';
import { pageOf, time } from './shapes';
import { receiveCaptures, receiveTraces } from './uploads';

const label = z.string().optional().describe("Labels every capture, in place of each one's own");
const importLabels = z.object({ team: label, project: label, user: label });

export const CAPTURE_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/captures', {
    id: 'listCaptures',
    summary: 'Captures, newest first',
    answer: pageOf(captureSummary),
    query: captureQuerySchema,
    handler: ({ actor, query }) => listCaptures(actor, query),
  }),
  operation('get', '/api/v1/captures/{id}', {
    id: 'getCapture',
    summary: 'One capture in full',
    answer: capture,
    handler: ({ actor, params }) => getCapture(actor, params.id),
  }),
  operation('get', '/api/v1/captures/{id}/work', {
    id: 'getTrialWork',
    summary: 'The commands that a trial ran and the files that it changed',
    answer: trialWork,
    handler: ({ actor, params }) => getTrialWork(actor, params.id),
  }),
  operation('get', '/api/v1/captures/{id}/file', {
    id: 'getTrialFile',
    summary: 'Download a file as a trial left it',
    query: trialFileSchema,
    returns: "The file's bytes",
    media: 'application/octet-stream',
    // A model chose the name and the content, so a browser is never told that it is anything but bytes to save.
    handler: async ({ actor, params, query }) => {
      const { path, content } = await getTrialFile(actor, params.id, query);
      const name = posix.basename(path).replace(/[^\p{L}\p{M}\p{N} ._-]+/gu, '_');
      const plain = name.replace(/[^\w .-]/g, '_');
      const headers = {
        'content-type': 'application/octet-stream',
        'content-disposition': `attachment; filename="${plain}"; filename*=UTF-8''${encodeURIComponent(name)}`,
      };
      return new Response(new Uint8Array(content), { headers });
    },
  }),
  operation('get', '/api/v1/captures/counts', {
    id: 'countCaptures',
    summary: 'How many captures match, by outcome, team, model, project, user, origin and time',
    query: captureFiltersSchema,
    returns:
      '`{captures, failing, capped, outcome, facets, histogram}`. Where `capped` is true, only the newest matches were counted',
    handler: ({ actor, query }) => countCaptures(actor, query),
  }),
  operation('get', '/api/v1/captures/tail', {
    id: 'tailCaptures',
    summary: 'The matching captures that were stored or changed since an earlier answer',
    query: tailQuerySchema,
    returns:
      '`{items, overflowed, next_since}`. With no `since` there are no items yet. After `overflowed`, list the captures afresh',
    handler: ({ actor, query }) => tailCaptures(actor, query),
  }),
  operation('post', '/api/v1/captures', {
    id: 'importCaptures',
    summary:
      'Import capture JSONL, an agent log or a trace file, plain or packed with gzip or zstd. Bad lines are reported, with status 200',
    query: importLabels.extend({
      file: z.string().optional().describe('Its name in the report'),
      in_folder: z.boolean().optional().describe('It was found in a folder: skip it if its format is not recognised'),
    }),
    body: ['application/octet-stream'],
    answer: importReportSchema,
    handler: receiveCaptures,
  }),
  operation('post', '/v1/traces', {
    id: 'exportTraces',
    summary: 'Receive traces as OTLP over HTTP',
    returns: "OTLP's export response in the request's encoding, with `partialSuccess` if spans were rejected",
    query: importLabels,
    body: ['application/json', 'application/x-protobuf'],
    handler: receiveTraces,
  }),
  operation('post', '/api/v1/captures/{id}/annotations', {
    id: 'annotateCapture',
    summary: 'Add a note to a capture',
    answer: annotation,
    body: noteSchema,
    handler: async ({ actor, params, request }) => annotateCapture(actor, params.id, await jsonBody(request)),
  }),
  operation('get', '/api/v1/failures', {
    id: 'listFailures',
    summary: 'Failing captures by cause, the worst first, with recurring refusals and corrections',
    answer: pageOf(failureGroup).extend({
      total: z.int(),
      refusals: z.array(signalGroup),
      corrections: z.array(signalGroup),
    }),
    query: failureQuerySchema,
    handler: async ({ actor, query }) => ({
      ...(await pageFailureGroups(actor, query)),
      ...(await listSignalGroups(actor, query)),
    }),
  }),
  operation('post', '/api/v1/failures/{id}/fix', {
    id: 'fixFailure',
    summary: 'Have a worker write and test a fix for a failure group or a recurring correction',
    answer: proposal,
    body: fixRequestSchema,
    handler: async ({ actor, params, request }) => {
      const { id } = await proposeFromCaptures(actor, params.id, await jsonBody(request));
      return dispatchProposal(actor, id);
    },
  }),
  operation('post', '/api/v1/failures/{id}/estimate', {
    id: 'estimateFailureFix',
    summary: 'What that fix would cost; no model is called',
    answer: estimate,
    body: fixRequestSchema,
    handler: async ({ actor, params, request }) => (await planFix(actor, params.id, await jsonBody(request))).estimate,
  }),
  operation('get', '/api/v1/context/findings', {
    id: 'listContextFindings',
    summary: 'What wastes input tokens, the largest monthly cost first',
    answer: z.object({
      items: z.array(finding),
      as_of: time.nullable().describe('When the traffic was audited, if a little more has come since'),
    }),
    query: findingQuerySchema,
    handler: ({ actor, query }) => getFindings(actor, query, { reader: 'api' }),
  }),
  operation('get', '/api/v1/context/session', {
    id: 'getSessionContext',
    summary: "A session's input tokens by kind, call by call",
    returns:
      '`{session, team, title, turns: [{turn, capture, timestamp, input_tokens, context}], paging: {page, size, total}}`',
    query: sessionQuerySchema,
    handler: ({ actor, query }) => getSessionContext(actor, { session: '', ...query }),
  }),
  operation('post', '/api/v1/deletions', {
    id: 'deleteCaptures',
    summary: "Count, and delete for good, a capture, a session or a user's captures",
    body: deletionRequestSchema,
    answer: deletionSchema,
    handler: async ({ actor, request }) => deleteCaptures(actor, await jsonBody(request)),
  }),
];
