import { recordedToolCall } from '@/core/captures/tool-calls';
import { callOfItem, millisecondsOf, withCallsRun } from '@/core/clients/codex-items';
import { isScriptCall, withScriptCalls } from '@/core/clients/codex-script';
import { toolNameOf } from '@/core/dialects/openai-responses';
import { contentText } from '@/core/dialects/parts';
import { asObject, asText, type JsonObject } from '@/core/json';
import { parseEmbedded } from '@/core/json-text';
import type { ToolCall } from '@/core/records/capture';
import type { ToolCallRecord } from '@/core/records/record';

const MOST_ITEMS = 1000;
/** Calls to which the log never writes an output, since the provider runs them. */
const PROVIDER_RUN = new Set(['web_search_call', 'image_generation_call']);

export interface CodexTool extends ToolCallRecord {
  /** Of a script: the calls that the log says it made. */
  ran?: ToolCall[];
}

export function toolCallOf(item: JsonObject): ToolCallRecord {
  const type = String(item.type);
  return {
    id: asText(item.call_id) ?? undefined,
    name: toolNameOf(item) ?? type.replace(/_call$/, ''),
    arguments: parseEmbedded(item.arguments) ?? item.arguments ?? item.input ?? item.action,
    ...(PROVIDER_RUN.has(type) && { result: String(item.status ?? 'completed'), error: item.status === 'failed' }),
  };
}

/** A command's time is in a header above its output, or in `metadata` around it. */
export function addOutput(tool: ToolCallRecord, item: JsonObject): void {
  const result = contentText(asObject(item.output).content ?? item.output ?? item.tools);
  const metadata = result.startsWith('{"output"') ? asObject(asObject(parseEmbedded(result)).metadata) : {};
  const header = result.slice(0, result.indexOf('\nOutput:') + 1);
  const seconds = Number(metadata.duration_seconds ?? /^Wall time: ([\d.]+) seconds$/m.exec(header)?.[1]);
  tool.result = result;
  if (seconds >= 0) tool.duration_ms ??= Math.round(seconds * 1000);
}

/** The events that end a patch or an MCP call say whether it worked, which its output does not. */
export function addEndEvent(tool: ToolCallRecord, event: JsonObject): void {
  if (event.type === 'patch_apply_end') {
    tool.error = event.success === false;
    return;
  }
  const { server, tool: name } = asObject(event.invocation);
  if (server && name) tool.name = `mcp__${server}__${name}`;
  const { Ok: answer, Err: refusal } = asObject(event.result);
  const { isError, is_error } = asObject(answer);
  tool.error = asText(refusal) ?? (isError ?? is_error) === true;
  tool.duration_ms = millisecondsOf(event.duration) ?? tool.duration_ms;
}

/** Newer logs tell the same, and what a script ran, in `item_completed` events. */
export function addItem(tool: CodexTool, item: JsonObject): void {
  const call = callOfItem(item);
  if (!call) return;
  if (tool.id !== call.id) {
    tool.ran ??= [];
    if (tool.ran.length < MOST_ITEMS) tool.ran.push(call);
  } else if (item.type !== 'CommandExecution') {
    if (item.type === 'McpToolCall') tool.name = call.name;
    tool.error = call.error !== null;
    tool.duration_ms = call.duration_ms ?? tool.duration_ms;
  }
}

/** A script's calls in place of the script, as the log's items say that they ran. */
export function realCalls({ ran = [], ...tool }: CodexTool): ToolCallRecord[] {
  const written = withScriptCalls([recordedToolCall(tool)]);
  if (ran.length === 0 && !written.some(isScriptCall)) return [tool];
  return (ran.length > 0 ? withCallsRun(written, ran, false) : written).map(
    ({ id, result, error, duration_ms, ...call }) => ({
      id: id ?? undefined,
      name: call.name,
      arguments: call.arguments,
      ...(result !== null && { result, error: error ?? false }),
      ...(duration_ms !== null && { duration_ms }),
    }),
  );
}
