import type { DialectName, Exchange } from '@/core/capture/capture';
import type { ExchangeRecord } from '@/core/capture/record';
import type { JsonObject } from '@/core/json';
import type { ToolSpec } from '@/core/tools/tool-source';

export type ModelTool = Pick<ToolSpec, 'name' | 'description' | 'input_schema'>;

interface ToolAnswer {
  id: string | null;
  name: string;
  text: string;
  is_error: boolean;
}

/** A reply goes back exactly as the provider wrote it, so that reasoning items and signatures survive a tool turn. */
export type Turn =
  { role: 'user'; text: string } | { role: 'assistant'; items: unknown[] } | { role: 'tool'; answers: ToolAnswer[] };

export interface ModelCall {
  system: string | null;
  turns: readonly Turn[];
  tools: readonly ModelTool[];
  /** The name of a tool that the model has to call. */
  force_tool?: string;
  temperature?: number;
  max_output_tokens?: number;
}

/** A request that an agent's own program wrote. It is signed, and sent as it is. */
export interface ClientRequest {
  dialect: DialectName;
  /** With its API version and query, such as `/v1/messages?beta=true`. */
  path: string;
  /** Without credentials. */
  headers: Record<string, string>;
  body: JsonObject;
  /** It asks another model than the run's, or only counts tokens, so its failure says nothing of other calls. */
  incidental: boolean;
}

export interface ModelFailure {
  /**
   * `context`: the conversation outgrew the model, which is the agent's own doing. `unserved`: no answer after every
   * retry. `fatal`: no other call would fare better, as with a wrong key or an unknown model.
   */
  kind: 'context' | 'unserved' | 'fatal';
  message: string;
}

export interface ModelAnswer {
  /** The last attempt as it crossed the wire, without credentials. */
  record: ExchangeRecord;
  exchange: Exchange;
  /** What to append to the conversation. */
  turn: Turn;
  failure: ModelFailure | null;
  /** How long a rate limit held the call back, which is no part of the model's own time. */
  waited_ms?: number;
  /** For a `ClientRequest`: what to answer the client with. */
  response?: { status: number; content_type: string; text: string };
}

export interface ModelClient {
  /** The model as the user named it. */
  model: string;
  /** A provider's refusal is a `failure`. It rejects only when `signal` aborts or a spending cap stops it. */
  call(call: ModelCall | ClientRequest, signal?: AbortSignal): Promise<ModelAnswer>;
}
