import { z } from 'zod';
import { captureQuerySchema, costQuerySchema } from '@/core/capture/filters';
import { importReportSchema } from '@/core/importers/report';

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
    summary: 'Tokens and cost by team, model or day, as {rows, total}',
    query: costQuerySchema,
  },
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
];
