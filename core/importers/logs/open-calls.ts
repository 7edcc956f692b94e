import { checkedRecord } from '@/core/importers/capture-lines';
import type { Found } from '@/core/importers/importer';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';

export interface OpenCall {
  id: string;
  line: number;
  tool_calls: ToolCallRecord[];
}

/** Parallel sub-agents interleave their lines, so a call can still change after this many newer ones have begun. */
const KEPT_WHEN_ANSWERED = 64;
/** A call that starts a sub-agent gets its result only after all of that agent's calls. */
const KEPT_WHILE_WAITING = 256;

/** The calls that later lines of a log may still add to. Older ones are let go, so memory stays flat. */
export class OpenCalls<Call extends OpenCall> {
  private readonly recent = new Map<string, Call>();
  private readonly waiting = new Map<string, Call>();
  private readonly byToolId = new Map<string, Call>();
  private readonly changed = new Set<Call>();

  /** `toRecord` gives null for a call that is not worth a capture. */
  constructor(private readonly toRecord: (call: Call) => CaptureRecord | null) {}

  get(id: string): Call | undefined {
    return this.recent.get(id) ?? this.waiting.get(id);
  }

  /** Notes that a call is new or has changed, and gives the records of any that this pushes out. */
  put(call: Call): Found[] {
    this.changed.add(call);
    for (const tool of call.tool_calls) if (tool.id) this.byToolId.set(tool.id, call);
    if (this.get(call.id)) return [];
    this.recent.set(call.id, call);
    const oldest = takeOldest(this.recent, KEPT_WHEN_ANSWERED);
    if (!oldest) return [];
    if (oldest.tool_calls.every((tool) => tool.result !== undefined)) return this.close(oldest);
    this.waiting.set(oldest.id, oldest);
    const overdue = takeOldest(this.waiting, KEPT_WHILE_WAITING);
    return overdue ? this.close(overdue) : [];
  }

  /** The tool call with this id, for the caller to add its result to. */
  toolCall(id: unknown): { call: Call; tool: ToolCallRecord } | undefined {
    const call = this.byToolId.get(String(id));
    const tool = call?.tool_calls.find((candidate) => candidate.id === id);
    if (!call || !tool) return undefined;
    this.changed.add(call);
    return { call, tool };
  }

  flush(): Found[] {
    return [...this.changed].flatMap((call) => this.emit(call));
  }

  private close(call: Call): Found[] {
    for (const tool of call.tool_calls) if (tool.id) this.byToolId.delete(tool.id);
    return this.emit(call);
  }

  private emit(call: Call): Found[] {
    const record = this.changed.delete(call) ? this.toRecord(call) : null;
    return record ? [checkedRecord(record, call.line)] : [];
  }
}

function takeOldest<Call extends OpenCall>(calls: Map<string, Call>, kept: number): Call | undefined {
  if (calls.size <= kept) return undefined;
  const [oldest] = calls.values();
  if (oldest) calls.delete(oldest.id);
  return oldest;
}

/** A log without model calls must not pile up in memory. */
const KEPT_AT_MOST = 1000;

/** What has entered a conversation since its last model call: the next call's request. */
export class NewInput<Item> {
  private items: Item[] = [];

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  add(item: Item): void {
    if (this.items.push(item) > KEPT_AT_MOST) this.items.shift();
  }

  peek(): readonly Item[] {
    return this.items;
  }

  take(): Item[] {
    return this.items.splice(0);
  }
}
