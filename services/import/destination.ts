import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { InputFile } from '@/adapters/files/input-files';
import type { ServerAccess } from '@/adapters/server/call-server';
import type { Actor } from '@/core/access/actor';
import { spelledAs } from '@/core/access/team-name';
import type { Found } from '@/core/importers/importer';
import type { SpanNode } from '@/core/importers/otlp/counted-spans';
import { type FoundSpan, traceIdsOf, traceRecords } from '@/core/importers/otlp/trace-records';
import type { FileReport, ImportLabels } from '@/core/importers/report';
import { storableLabel } from '@/core/label';
import { authorize } from '@/services/authorize';
import type { PreparedLines } from '@/services/captures/prepare-lines';
import type { Preparation } from '@/services/captures/store/prepared-capture';
import { finishImport } from './finish-import';
import { recallFiles, rememberFiles } from './imported-files';
import { type Storing, storingWith } from './threads/storing';
import { relateSpans, withRevisedCalls } from './trace-spans';

const SPANS_REMEMBERED = 200_000;

/**
 * Where an import's records go: this machine's database, or a team's server. We cannot tell what a server still has,
 * so only `--watch` remembers which files were sent to one.
 */
export interface Destination extends Storing {
  /** The model calls among these spans, except those already imported from other spans of the same traces. */
  relateSpans(spans: FoundSpan[]): Promise<Found[]>;
  /** The earlier reports of the files that were imported before and have not changed. */
  recallFiles?(files: InputFile[]): Promise<Map<InputFile, FileReport>>;
  rememberFiles?(files: Map<InputFile, FileReport>): Promise<void>;
  /** Called at the end of an import, with the number of captures that it stored. */
  finish?(imported: number): Promise<void>;
}

export function databaseDestination(actor: Actor, labels: ImportLabels = {}): Destination {
  const team = labels.team || actor.team;
  authorize(actor, 'ingest', spelledAs(team, Object.keys(actor.roles)));
  // The same file under other labels may give other captures.
  const scope = JSON.stringify([actor.team, labels.team, labels.project, labels.user]);
  return {
    // Loaded late: an import of unchanged files needs neither the dialects nor the price table.
    ...storingWith<Preparation>(async () => {
      const { batchOutcome, storeBatch, storePrepared, storeSettings } = await import(
        '@/services/captures/store-captures'
      );
      const { updatedTable } = await import('@/core/prices/price-table');
      return {
        store: (records) => storeBatch(actor, records, labels),
        settings: async (teams) => ({ store: await storeSettings(actor, labels, teams), table: updatedTable() }),
        storePrepared: (prepared) => storePrepared(prepared).then(batchOutcome),
      };
    }),
    relateSpans: (spans) => relateSpans(actor, storableLabel(team), spans),
    recallFiles: (files) => recallFiles(scope, files),
    rememberFiles: (files) => rememberFiles(scope, files),
    finish: finishImport,
  };
}

/** Files are read here and only their captures are sent, so nothing else in a folder leaves this machine. */
export function serverDestination(access: ServerAccess, labels: ImportLabels = {}): Destination {
  const scope = randomUUID();
  const traces = new LRUCache<string, Map<string, SpanNode>>({
    maxSize: SPANS_REMEMBERED,
    sizeCalculation: (nodes) => nodes.size,
  });
  return {
    ...storingWith<PreparedLines>(async () => {
      const { sendCaptures, sendPrepared, sendSettings } = await import('@/services/captures/send-captures');
      return {
        store: (records) => sendCaptures(access, records, labels),
        settings: async () => ({ send: await sendSettings(access, labels) }),
        storePrepared: async (prepared) => sendPrepared(access, await prepared, labels.team),
      };
    }),
    async relateSpans(spans) {
      const known = traceIdsOf(spans).flatMap((id) => [...(traces.get(id)?.values() ?? [])]);
      const reading = traceRecords(spans, known);
      for (const node of reading.nodes) {
        const trace = traces.get(node.trace_id) ?? new Map();
        // The cache measures an entry only when it is new.
        traces.delete(node.trace_id);
        traces.set(node.trace_id, trace.set(node.span_id, node));
      }
      return withRevisedCalls(scope, reading);
    },
  };
}
