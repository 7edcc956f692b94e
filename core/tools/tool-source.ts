import type { JsonObject } from '@/core/json';

export const READ_SKILL = 'read_skill';
export const HTTP_REQUEST = 'http_request';
export const SEARCH_TOOLS = 'search_tools';
export const BASH = 'bash';
export const READ_FILE = 'read_file';
export const WRITE_FILE = 'write_file';
export const EDIT_FILE = 'edit_file';
/** Every agent has tools of its own for these. */
export const AGENT_TOOLS: readonly string[] = [READ_SKILL, BASH, READ_FILE, WRITE_FILE, EDIT_FILE];
/** In `allow_writes` and in refusals: what a trial's commands send to a host. */
export const NETWORK = 'network';

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema, ready to send to a provider. */
  input_schema: JsonObject;
  /** The MCP server that it belongs to; null for a built-in tool. */
  connector: string | null;
}

export interface ToolOutcome {
  /** What the model reads, also when the call failed. */
  result: string;
  /** One line on why the call failed; null if it did not. */
  error: string | null;
  /** Set when the call never reached a tool: the caller refused it, or no mock had an answer. */
  withheld?: 'refused' | 'unmocked';
  /** See `ToolCall`. */
  own?: boolean;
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
