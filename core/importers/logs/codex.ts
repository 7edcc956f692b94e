import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { callOfItem } from '@/core/clients/codex-items';
import { contentText } from '@/core/dialects/parts';
import type { Found, Importer } from '@/core/importers/importer';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { projectLabels } from './checkout';
import { CodexThread, codexUsage } from './codex-thread';
import { addEndEvent, addItem, addOutput, type CodexTool, realCalls, toolCallOf } from './codex-tools';
import { closingNotes, logNotes, minorRevision, noteStop, revisionOf, skillRefs } from './logged-call';
import { NewInput, type OpenCall, OpenCalls } from './open-calls';

const LINE_TYPES = new Set([
  'session_meta',
  'turn_context',
  'response_item',
  'event_msg',
  'compacted',
  'token_usage_record',
]);
const DEEPEST_FORK = 20;
const KEPT_SCRIPTS = 50;

/** A reply whose usage has not been logged yet. */
interface Reply {
  timestamp: unknown;
  request: JsonObject[];
  output: NewInput<JsonObject>;
  tool_calls: ToolCallRecord[];
}

type Names = Pick<CaptureRecord, 'response_id' | 'model'>;

/** What a `token_usage_record` says of a call, until it is known whether a `token_count` event reports it too. */
interface Recorded {
  usage: Usage;
  names: Names;
  /** Its id if no event ever does, and if one does later. */
  ids: { never: string; later: string };
  timestamp: unknown;
  line: number;
}

function isSameSize(a: Usage, b: Usage): boolean {
  return a.input_tokens === b.input_tokens && a.output_tokens === b.output_tokens;
}

function isOutput({ type, role }: JsonObject): boolean {
  return String(type).endsWith('_call') || type === 'reasoning' || role === 'assistant';
}

interface CodexCall
  extends OpenCall,
    Names,
    Pick<CaptureRecord, 'session' | 'agent' | 'project' | 'checkout' | 'provider' | 'timestamp'> {
  usage: Usage;
  service_tier?: string;
  ancestors: number;
  notes: LogNotes;
  request: JsonObject[];
  output: JsonObject[];
  tool_calls: CodexTool[];
}

function codexRecord({
  line: _,
  ancestors,
  notes,
  service_tier,
  request,
  output,
  tool_calls,
  ...call
}: CodexCall): CaptureRecord {
  const { model, usage } = call;
  const calls = tool_calls.flatMap(realCalls);
  const ran = tool_calls.flatMap((tool) => tool.ran ?? []);
  const { log_notes, count } = logNotes(notes);
  // Release 0.1.0 stored a sub-agent's log, with the history that it repeats, as a session of its own: this outranks that.
  const added = minorRevision(count + Number(call.agent !== undefined || ancestors > 0));
  return {
    ...call,
    log_notes,
    origin: 'codex',
    dialect: 'openai-responses',
    revision: revisionOf(usage, output.length + ran.length + Math.max(0, DEEPEST_FORK - ancestors) + added, tool_calls),
    request: { model, input: request },
    response: { object: 'response', status: 'completed', model, output, ...(service_tier && { service_tier }) },
    tool_calls: calls,
    skills: skillRefs(calls),
  };
}

/**
 * Codex's `sessions/YYYY/MM/DD/rollout-*.jsonl`. A call is the items up to a `token_count` event. Newer versions also
 * write a `token_usage_record` for each, which is all that they write for a compaction that the provider makes.
 */
export class CodexLog implements Importer {
  private readonly calls = new OpenCalls<CodexCall>(codexRecord);
  private readonly thread = new CodexThread();
  private readonly input = new NewInput<JsonObject>();
  private reply: Reply | null = null;
  /** The latest `exec` calls, with when they were logged. */
  private scripts: { id: unknown; at: number }[] = [];
  private recorded: Recorded | null = null;
  private lastRecord = '';
  /** The usage of the last call, if so far only its `token_count` event has come, or only its record. */
  private counted: Usage | null = null;
  private early: Usage | null = null;
  /** What the next call is to note, or the last one if none follows. */
  private notes: LogNotes = {};
  private last: CodexCall | null = null;
  private seen = false;

  recognises(entry: JsonObject): boolean {
    return isObject(entry.payload) && (this.seen || LINE_TYPES.has(String(entry.type)));
  }

  read(entry: JsonObject, line: number): Found[] {
    this.seen = true;
    const payload = asObject(entry.payload);
    if (entry.type === 'token_usage_record') return this.readUsageRecord(payload, entry.timestamp, line);
    if (entry.type === 'compacted') return this.readCompacted(payload, entry.timestamp, line);
    if (payload.type === 'token_count') return this.readCounts(asObject(payload.info), entry.timestamp, line);
    const endsTurn =
      entry.type === 'session_meta' || payload.type === 'task_started' || payload.type === 'turn_aborted';
    const opensReply = entry.type === 'response_item' && isOutput(payload);
    const closed = endsTurn || opensReply ? this.closeRecorded(endsTurn ? 'later' : 'never') : [];
    if (entry.type === 'session_meta') this.readMeta(payload);
    else if (entry.type === 'turn_context' || payload.type === 'task_started') this.readTurn(payload);
    else if (entry.type === 'response_item') this.readItem(payload, entry.timestamp);
    else if (payload.type === 'thread_settings_applied') this.thread.readSettings(asObject(payload.thread_settings));
    else if (payload.type === 'thread_name_updated') this.notes.title = asText(payload.thread_name) ?? undefined;
    else if (payload.type === 'turn_aborted') this.dropReply(payload.reason);
    else if (payload.type === 'item_completed') this.readCompleted(payload);
    else if (payload.type === 'mcp_tool_call_end' || payload.type === 'patch_apply_end') {
      const tool = this.toolCall(payload.call_id);
      if (tool) addEndEvent(tool, payload);
    }
    return closed;
  }

  flush(): Found[] {
    return this.closeRecorded('later').concat(this.noteEnd(), this.calls.flush());
  }

  private noteEnd(): Found[] {
    const { last } = this;
    if (!last) return [];
    const later_texts = [...(this.reply?.request ?? []), ...this.input.peek()]
      .filter(({ role }) => role === 'user')
      .map(({ content }) => contentText(content));
    const closing = closingNotes(last.notes, this.notes, later_texts);
    if (!closing) return [];
    last.notes = closing;
    return this.calls.put(last);
  }

  /** A reply that was stopped has no usage and is no call, but the person's message goes with the next request. */
  private dropReply(reason: unknown): void {
    const items = [...(this.reply?.request ?? []), ...this.input.take()];
    for (const item of items) this.input.add(item);
    if (reason === 'interrupted') noteStop(this.notes, items);
    this.reply = null;
  }

  private readCompacted({ latest_token_usage_record: record }: JsonObject, timestamp: unknown, line: number): Found[] {
    const isOwn = isObject(record) && record.thread_id === this.thread.id;
    const closed = (isOwn ? this.readUsageRecord(record, timestamp, line) : []).concat(this.closeRecorded('never'));
    this.notes.compacted = true;
    return closed;
  }

  private dropPending(): void {
    [this.notes, this.last] = [{}, null];
    this.reply = null;
    this.input.take();
  }

  /** The history that a forked sub-agent repeats ends amid the reply that started it, which is its parent's. */
  private readTurn(context: JsonObject): void {
    const before = this.thread.agent;
    this.thread.readTurn(context);
    if (this.thread.agent !== before && this.thread.agent !== undefined && (this.last || this.reply))
      this.dropPending();
  }

  private readMeta(meta: JsonObject): void {
    const before = this.thread.id;
    this.thread.readMeta(meta);
    if (this.thread.id === before) return;
    this.dropPending();
    const instructions = asText(asObject(meta.base_instructions).text) ?? asText(meta.instructions);
    if (instructions) this.input.add({ type: 'message', role: 'system', content: instructions });
  }

  private readItem({ encrypted_content: _, ...item }: JsonObject, timestamp: unknown): void {
    const type = String(item.type);
    const isToolCall = type.endsWith('_call');
    if (isOutput(item)) {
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

  /** A `compacted` line repeats the last of these, and so may a resumed thread. */
  private readUsageRecord(record: JsonObject, timestamp: unknown, line: number): Found[] {
    const counts = asObject(record.usage);
    const usage = codexUsage(counts);
    const position = [record.response_id, asObject(record.thread_token_usage).input_tokens];
    if (!usage || String(position) === this.lastRecord) return [];
    this.lastRecord = String(position);
    const before = this.closeRecorded('never');
    const { counted } = this;
    this.counted = null;
    if (counted && !this.reply && isSameSize(counted, usage)) return before;
    const names = { response_id: asText(record.response_id) ?? undefined, model: asText(record.model) ?? undefined };
    const ids = { never: this.thread.idAt(position, counts), later: this.thread.nextId(counts) };
    this.recorded = { usage, names, ids, timestamp, line };
    return before;
  }

  /** Gives a call that only a `token_usage_record` has reported. A `token_count` event may yet do so `later`. */
  private closeRecorded(counted: 'never' | 'later'): Found[] {
    const { recorded } = this;
    if (!recorded) return [];
    this.recorded = null;
    this.early = recorded.usage;
    const { ids, usage, names, timestamp, line } = recorded;
    return this.closeReply({ id: this.reply ? ids[counted] : ids.never, usage, ...names }, timestamp, line);
  }

  private readCounts(info: JsonObject, loggedAt: unknown, line: number): Found[] {
    // A fork that copies no history still starts from its parent's last counts, with no reply before them.
    const opensFork = this.thread.ancestors > 0 && !this.thread.hasCounts;
    const counted = this.thread.readCounts(info, loggedAt);
    if (!counted) return [];
    const { id, usage } = counted;
    const { recorded, early } = this;
    this.early = null;
    if (recorded && isSameSize(recorded.usage, usage)) {
      this.recorded = null;
      return this.closeReply({ id, usage, ...recorded.names }, loggedAt, line);
    }
    if (early && isSameSize(early, usage)) return [];
    const before = this.closeRecorded('never');
    if (opensFork && !this.reply && counted.has_history) return before;
    this.counted = usage;
    return before.concat(this.closeReply({ id, usage }, loggedAt, line));
  }

  private closeReply(call: Pick<CodexCall, 'id' | 'usage'> & Names, loggedAt: unknown, line: number): Found[] {
    const { timestamp, request, output, tool_calls } = this.openReply(loggedAt);
    this.reply = null;
    if (this.calls.get(call.id)) return [];
    const { session, agent, checkout, model, provider, service_tier, ancestors } = this.thread;
    const labels = {
      service_tier,
      session,
      agent,
      ...projectLabels(checkout),
      model: call.model ?? model,
      provider,
      timestamp: parseTimestamp(timestamp),
    };
    this.last = { ...call, ...labels, line, ancestors, notes: this.notes, request, output: output.take(), tool_calls };
    this.notes = {};
    return this.calls.put(this.last);
  }
}
