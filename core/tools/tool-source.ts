import type { ModelTool } from '@/core/models/model-call';
import type { ToolCall } from '@/core/records/capture';

export interface ToolSpec extends ModelTool {
  /** The MCP server that it belongs to; null for a built-in tool. */
  connector: string | null;
  /** The name that its server lists it under, where `name` had to differ. */
  listed_name?: string;
  /** The JSON Schema of its structured result, if it is an MCP tool that declares one. */
  output_schema?: Record<string, unknown>;
}

export interface ToolOutcome {
  /** What the model reads, also when the call failed. */
  result: string;
  /** One line on why the call failed; null if it did not. */
  error: string | null;
  /** An MCP tool's structured result, which may be any JSON. */
  structured?: unknown;
  /** Set when the call never reached a tool: the caller refused it, or no mock had an answer. */
  withheld?: 'refused' | 'unmocked';
  /** Set when the call failed only because its server is gone or its login has ended. See `TrialOptions.onOutage`. */
  outage?: boolean;
  /** See `ToolCall`. */
  own?: boolean;
  /** The calls that `run_code` made. */
  inner?: ToolCall[];
}

/** Built-in tools, an MCP server or mocks. `call` never throws because a tool failed. */
export interface ToolSource {
  tools: ToolSpec[];
  call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome>;
  /** True for GET, HEAD, a GraphQL query, a tool marked read-only, and any call that a mock answers. */
  isReadOnly(name: string, args: unknown): boolean;
  close?(): Promise<void>;
}

export function failedCall(reason: string): ToolOutcome {
  return { result: `Error: ${reason}`, error: reason };
}
