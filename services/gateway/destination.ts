import type { CaptureRecord } from '@/core/capture/record';
import type { GatewayReport } from '@/core/system/gateway-report';

export interface Refusal {
  record: CaptureRecord;
  reason: string;
}

/** Where a gateway's captures go: its own database, or a team's server. */
export interface Destination {
  /** Costs nothing once it has worked. */
  open(): Promise<void>;
  /** Resolves once the records are committed, with those that were refused. */
  store(records: CaptureRecord[]): Promise<Refusal[]>;
  report(reports: GatewayReport[]): Promise<unknown>;
  /** Throws, saying why, if nothing can be stored just now. */
  check(): Promise<void>;
  close(): Promise<void>;
}
