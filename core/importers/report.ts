import type { z } from 'zod';
import type { importReportSchema } from './report-schema';
import type { Problem } from './split/splitter';

/** The list stops here, so that a file of millions of bad lines cannot fill the memory; the count goes on. */
export const LISTED_AT_MOST = 10_000;

export type ImportReport = z.infer<typeof importReportSchema>;

/** Labels for a whole import, which override those of each record. */
export interface ImportLabels {
  team?: string;
  project?: string;
  user?: string;
}

export function emptyReport(): ImportReport {
  return { imported: 0, duplicates: 0, rejected: [], rejected_count: 0, passed_over: [] };
}

/** What became of one file or upload. */
export interface FileReport {
  file: string;
  /** Stored, or found to be duplicates. */
  accepted: number;
  rejected: Problem[];
  rejected_count: number;
}

export function emptyFileReport(file: string): FileReport {
  return { file, accepted: 0, rejected: [], rejected_count: 0 };
}

export function reject(report: FileReport, { line, reason }: Problem): void {
  report.rejected_count++;
  if (report.rejected.length < LISTED_AT_MOST) report.rejected.push({ line, reason });
}

/** The store answers later than the reader, so a file's lines are put in order here. */
export function addRejections(report: ImportReport, { file, rejected, rejected_count }: FileReport): void {
  const listed = rejected.toSorted((a, b) => a.line - b.line).slice(0, LISTED_AT_MOST - report.rejected.length);
  report.rejected.push(...listed.map(({ line, reason }) => ({ file, line, reason })));
  report.rejected_count += rejected_count;
}

export function addPassedOver(report: ImportReport, file: string): void {
  if (report.passed_over.length < LISTED_AT_MOST) report.passed_over.push(file);
}

export function addReport(total: ImportReport, part: ImportReport): void {
  total.imported += part.imported;
  total.duplicates += part.duplicates;
  total.rejected_count += part.rejected_count;
  total.rejected = total.rejected.concat(part.rejected).slice(0, LISTED_AT_MOST);
  total.passed_over = [...new Set(total.passed_over.concat(part.passed_over))].slice(0, LISTED_AT_MOST);
}
