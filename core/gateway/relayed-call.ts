import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';

export type Labels = Pick<CaptureRecord, 'team' | 'project' | 'user' | 'session'> & { agent?: string };

/** How many bytes of a reply had arrived after how many milliseconds. */
export type Arrival = [bytes: number, ms: number];

export interface BodyFacts {
  /** The `content-encoding` header. */
  encoding?: string;
  /** Set for a body past the size limit: the offset at which its middle was left out. */
  gap_at?: number;
  /** The body is a binary event stream from AWS. */
  aws_events?: boolean;
}

/** All that the spool holds of a call besides its bodies. It has no place for any other header. */
export interface RelayedCall {
  id: string;
  provider: string;
  method: string;
  /** With its credentials removed. */
  url: string;
  labels: Labels;
  /** Milliseconds since 1970. */
  started_at: number;
  duration_ms: number;
  status: number;
  request: BodyFacts;
  response: BodyFacts;
  /** The headers in which Bedrock gives token counts. */
  count_headers?: JsonObject;
  /** The first few, and only for a streamed reply. */
  arrivals?: Arrival[];
  /** The client left before the reply ended. */
  hung_up?: boolean;
  /** Why the provider's reply broke off. */
  broken?: string;
  /** The call has had to wait, so its masked record, compressed, has taken the place of all but its labels. */
  masked?: true;
}
