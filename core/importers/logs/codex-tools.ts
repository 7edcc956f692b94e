import type { ToolCallRecord } from '@/core/capture/record';
import { contentText } from '@/core/dialects/parts';
import { parseEmbedded } from '@/core/importers/parse-embedded';
import { asArray, asNumber, asObject, asText, type JsonObject } from '@/core/json';

const SKILL_READ = /\b(?:cat|sed|head|nl|type|Get-Content)\b[^|;&\n]{0,300}[\\/]([\w.-]+)[\\/]+SKILL\.md/g;
const SKILL_INJECTED = /^<skill>\s*<name>([^<]{1,200})<\/name>/;
/** Calls to which the log never writes an output, since the provider runs them. */
const PROVIDER_RUN = new Set(['web_search_call', 'image_generation_call']);

export function toolCallOf(item: JsonObject): ToolCallRecord {
  const type = String(item.type);
  const name = asText(item.name) ?? type.replace(/_call$/, '');
  const namespace = asText(item.namespace)?.replace(/_+$/, '');
  return {
    id: asText(item.call_id) ?? undefined,
    name: namespace?.startsWith('mcp__') ? `${namespace}__${name.replace(/^_+/, '')}` : name,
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
  const { secs, nanos } = asObject(event.duration);
  if (typeof secs === 'number') tool.duration_ms = Math.round(secs * 1000 + (asNumber(nanos) ?? 0) / 1e6);
}

/** Codex has no skill tool: a skill is put into the prompt when the user names it, or the model reads its file. */
export function skillsUsed(request: JsonObject[], toolCalls: ToolCallRecord[]): string[] {
  const texts = request.flatMap((item) => asArray(item.content).map((part) => String(asObject(part).text)));
  const commands = toolCalls.map((tool) => asObject(tool.arguments)).map(({ cmd, command }) => String(cmd ?? command));
  return [
    ...texts.map((text) => SKILL_INJECTED.exec(text)),
    ...commands.flatMap((command) => [...command.matchAll(SKILL_READ)]),
  ].flatMap((match) => match?.[1] ?? []);
}
