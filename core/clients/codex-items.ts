import { isDeepStrictEqual } from 'node:util';
import { asNumber, asObject, asText, type JsonObject } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { isScriptCall, mcpText } from './codex-script';
import { exitError, meaningsOf, PROFILES, sameToolName, unansweredCall } from './profiles';
import { scriptOf, simpleCommands } from './shell-words';
import { describeError } from './tool-error';

const PROFILE = PROFILES.codex;

export function millisecondsOf(duration: unknown): number | null {
  const { secs, nanos } = asObject(duration);
  return typeof secs === 'number' ? Math.round(secs * 1000 + (asNumber(nanos) ?? 0) / 1e6) : null;
}

/** The call that an item of its events or of its log stands for. The two spell the same types differently. */
export function callOfItem(item: JsonObject): ToolCall | null {
  const call = (name: string, input: unknown, result: string, error: string | null): ToolCall => ({
    ...unansweredCall(asText(item.id), name, input),
    duration_ms: millisecondsOf(item.duration),
    ...(item.status !== 'in_progress' && { result }),
    error: error ?? (item.status === 'failed' || item.status === 'declined' ? describeError(result) : null),
  });
  if (item.type === 'command_execution' || item.type === 'CommandExecution') {
    const words = Array.isArray(item.command) ? item.command : (simpleCommands(String(item.command))[0]?.words ?? []);
    return call(
      'exec_command',
      { cmd: scriptOf(words) },
      asText(item.aggregated_output) ?? '',
      exitError(item.exit_code),
    );
  }
  if (item.type === 'mcp_tool_call' || item.type === 'McpToolCall') {
    const result = asText(asObject(item.error).message) ?? mcpText(asObject(item.result));
    return call(PROFILE.mcpName(String(item.server), String(item.tool)), item.arguments ?? {}, result, null);
  }
  if (item.type !== 'file_change' && item.type !== 'FileChange') return null;
  const changes = Array.isArray(item.changes)
    ? item.changes.map(asObject)
    : Object.entries(asObject(item.changes)).map(([path, change]) => ({ path, kind: asObject(change).type }));
  const verbs: JsonObject = { add: 'Add', delete: 'Delete' };
  const patch = changes.map(({ kind, path }) => `*** ${verbs[String(kind)] ?? 'Update'} File: ${path}\n`).join('');
  return call('apply_patch', patch, asText(item.stderr) ?? asText(item.stdout) ?? 'Applied.', null);
}

function isSameCall(asked: ToolCall, ran: ToolCall): boolean {
  const [meant] = meaningsOf(PROFILE, asked);
  const [done] = meaningsOf(PROFILE, ran);
  if (!done) return sameToolName(asked.name, ran.name) && isDeepStrictEqual(asked.arguments, ran.arguments);
  if (done.name === 'bash') return meant?.arguments.command === done.arguments.command;
  const path = asText(meant?.arguments.path)?.replace(/^(?:\.\.?\/)+/, '');
  return asked.error === null && path !== undefined && String(ran.arguments).includes(`${path}\n`);
}

/**
 * The calls that the model asked for, corrected by those that Codex says it ran. A script may skip a call that is
 * written in it, or compute many. With `keepUnseen`, a script's call that Codex does not report is kept if it is whole.
 */
export function withCallsRun(asked: ToolCall[], ran: ToolCall[], keepUnseen: boolean): ToolCall[] {
  const calls = [...asked];
  const confirmed = new Set<ToolCall>();
  let place = 0;
  for (const call of ran) {
    const same = calls.find((other) => !confirmed.has(other) && isSameCall(other, call));
    const { name, result, error, duration_ms } = call;
    const computed = calls.findIndex(
      (other, at) => at >= place && isScriptCall(other) && sameToolName(other.name, name),
    );
    if (!same) calls.splice(Math.max(place, computed), 0, call);
    else if (result !== null) Object.assign(same, { result, error, duration_ms }, name.startsWith('mcp__') && { name });
    confirmed.add(same ?? call);
    place = Math.max(place, calls.indexOf(same ?? call) + 1);
  }
  return calls.filter((call) => {
    if (confirmed.has(call) || !isScriptCall(call)) return true;
    if (call.name === 'apply_patch') return call.error !== null || (keepUnseen && typeof call.arguments === 'string');
    if (call.name === 'exec_command') return keepUnseen && asObject(call.arguments).cmd !== undefined;
    if (!call.name.startsWith('mcp__')) return true;
    return keepUnseen && !ran.some((other) => confirmed.has(other) && sameToolName(other.name, call.name));
  });
}
