import { callOfItem } from '@/core/agents/clients/codex-items';
import type { Usage } from '@/core/capture/capture';
import { parseTimestamp } from '@/core/capture/parse-timestamp';
import type { CaptureRecord, ToolCallRecord } from '@/core/capture/record';
import type { Found, Importer } from '@/core/importers/importer';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import { CodexThread } from './codex-thread';
import { addEndEvent, addItem, addOutput, type CodexTool, realCalls, toolCallOf } from './codex-tools';
import { revisionOf, skillRefs } from './logged-call';
import { NewInput } from './new-input';
import { type OpenCall, OpenCalls } from './open-calls';

const LINE_TYPES = new Set(['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted']);
const DEEPEST_FORK = 20;
const KEPT_SCRIPTS = 50;

/** A reply whose usage has not been logged yet. */
interface Reply {
  timestamp: unknown;
  request: JsonObject[];
  output: NewInput<JsonObject>;
  tool_calls: ToolCallRecord[];
}

interface CodexCall extends OpenCall, Pick<CaptureRecord, 'session' | 'project' | 'model' | 'provider' | 'timestamp'> {
  usage: Usage;
  ancestors: number;
  request: JsonObject[];
  output: JsonObject[];
  tool_calls: CodexTool[];
}

function codexRecord({ line: _, ancestors, request, output, tool_calls, ...call }: CodexCall): CaptureRecord {
  const { model, usage } = call;
  const calls = tool_calls.flatMap(realCalls);
  const ran = tool_calls.flatMap((tool) => tool.ran ?? []);
  return {
    ...call,
    origin: 'codex',
    dialect: 'openai-responses',
    revision: revisionOf(usage, output.length + ran.length + Math.max(0, DEEPEST_FORK - ancestors), tool_calls),
    request: { model, input: request },
    response: { object: 'response', status: 'completed', model, output },
    tool_calls: calls,
    skills: skillRefs(calls),
  };
}

/** Codex's `sessions/YYYY/MM/DD/rollout-*.jsonl`. A call is the items up to a `token_count` event. */
export class CodexLog implements Importer {
  private readonly calls = new OpenCalls<CodexCall>(codexRecord);
  private readonly thread = new CodexThread();
  private readonly input = new NewInput<JsonObject>();
  private reply: Reply | null = null;
  /** The latest `exec` calls, with when they were logged. */
  private scripts: { id: unknown; at: number }[] = [];
  private seen = false;

  recognises(entry: JsonObject): boolean {
    return isObject(entry.payload) && (this.seen || LINE_TYPES.has(String(entry.type)));
  }

  read(entry: JsonObject, line: number): Found[] {
    this.seen = true;
    const payload = asObject(entry.payload);
    if (entry.type === 'session_meta') this.readMeta(payload);
    else if (entry.type === 'turn_context' || payload.type === 'task_started') this.thread.readTurn(payload);
    else if (entry.type === 'response_item') this.readItem(payload, entry.timestamp);
    else if (payload.type === 'token_count') return this.readCounts(asObject(payload.info), entry.timestamp, line);
    else if (payload.type === 'turn_aborted') this.reply = null;
    else if (payload.type === 'item_completed') this.readCompleted(payload);
    else if (payload.type === 'mcp_tool_call_end' || payload.type === 'patch_apply_end') {
      const tool = this.toolCall(payload.call_id);
      if (tool) addEndEvent(tool, payload);
    }
    return [];
  }

  flush(): Found[] {
    return this.calls.flush();
  }

  private readMeta(meta: JsonObject): void {
    const before = this.thread.session;
    this.thread.readMeta(meta);
    if (this.thread.session === before) return;
    this.reply = null;
    this.input.take();
    const instructions = asText(asObject(meta.base_instructions).text) ?? asText(meta.instructions);
    if (instructions) this.input.add({ type: 'message', role: 'system', content: instructions });
  }

  private readItem({ encrypted_content: _, ...item }: JsonObject, timestamp: unknown): void {
    const type = String(item.type);
    const isToolCall = type.endsWith('_call');
    if (isToolCall || type === 'reasoning' || item.role === 'assistant') {
      const reply = this.openReply(timestamp);
      reply.output.add(item);
      if (isToolCall) reply.tool_calls.push(toolCallOf(item));
      if (type === 'custom_tool_call' && item.name === 'exec')
        this.scripts = [...this.scripts.slice(-KEPT_SCRIPTS), { id: item.call_id, at: Date.parse(String(timestamp)) }];
    } else if (type.endsWith('_output')) {
      this.input.add(item);
      const tool = this.toolCall(item.call_id);
      if (tool) addOutput(tool, item);
    } else if (type === 'message') this.input.add(item);
  }

  /** An item does not name its script, and a long command ends after later scripts have begun. */
  private readCompleted({ item, started_at_ms }: JsonObject): void {
    if (!callOfItem(asObject(item))) return;
    const script = this.scripts.findLast(({ at }) => at <= Number(started_at_ms)) ?? this.scripts.at(-1);
    const tool = this.toolCall(asObject(item).id) ?? (script && this.toolCall(script.id));
    if (tool) addItem(tool, asObject(item));
  }

  private openReply(timestamp: unknown): Reply {
    this.reply ??= { timestamp, request: this.input.take(), output: new NewInput(), tool_calls: [] };
    return this.reply;
  }

  /** Codex writes a result before or after its call's usage, depending on the version. */
  private toolCall(id: unknown): ToolCallRecord | undefined {
    return this.reply?.tool_calls.findLast((tool) => tool.id === id) ?? this.calls.toolCall(id)?.tool;
  }

  private readCounts(info: JsonObject, loggedAt: unknown, line: number): Found[] {
    // A fork that copies no history still starts from its parent's last counts, with no reply before them.
    const opensFork = this.thread.ancestors > 0 && !this.thread.hasCounts;
    const counted = this.thread.readCounts(info, loggedAt);
    if (!counted || (opensFork && !this.reply && counted.has_history)) return [];
    const { timestamp, request, output, tool_calls } = this.openReply(loggedAt);
    this.reply = null;
    const { id, usage } = counted;
    if (this.calls.get(id)) return [];
    const { session, project, model, provider, ancestors } = this.thread;
    const labels = { session, project, model, provider, timestamp: parseTimestamp(timestamp) };
    return this.calls.put({ id, usage, ...labels, line, ancestors, request, output: output.take(), tool_calls });
  }
}
