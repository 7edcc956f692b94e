import type { CaptureRecord } from '@/core/records/record';
import { prose } from './agent-traffic';

interface LoggedTurn {
  /** Since the call before. */
  minutes?: number;
  /** The tool that it calls, and the tokens of the result. */
  tool?: [name: string, input: object, tokens: number];
  /** It finds nothing in the cache. */
  cold?: boolean;
}

interface LoggedSession {
  session: string;
  start: number;
  model?: string;
  agent?: string;
  /** The client's own prompt, which its log leaves out. */
  opening?: number;
  hour?: boolean;
}

const REPLY_TOKENS = 20;
const REMINDER = `<system-reminder>${prose(5, 1500)}</system-reminder>`;

/** The calls of a conversation as Claude Code's log gives them: each has only its new input, and the counts of all of it. */
export function loggedSession(
  { session, start, model = 'claude-opus-4-6', agent, opening = 20_000, hour }: LoggedSession,
  turns: LoggedTurn[],
): CaptureRecord[] {
  let [time, history, added] = [start, 0, opening];
  let content: object[] = [{ type: 'text', text: `Look into ${session}` }];
  return turns.map(({ minutes = 1, cold, tool: [name, input, tokens] = ['Grep', {}, 500] }, index): CaptureRecord => {
    time += minutes * 60_000;
    const id = `${session}-${agent}-${index}`;
    const [read, written] = cold ? [0, history + added] : [history, added];
    const result = prose(index, 4 * tokens - REMINDER.length) + REMINDER;
    const record: CaptureRecord = {
      id,
      origin: 'claude-code',
      dialect: 'anthropic-messages',
      timestamp: new Date(time).toISOString(),
      session,
      agent,
      model,
      request: { model, messages: [{ role: 'user', content }] },
      response: { type: 'message', role: 'assistant', model, content: [{ type: 'tool_use', id, name, input }] },
      tool_calls: [{ id, name, arguments: input, result }],
      usage: {
        input_tokens: read + written,
        cache_read_tokens: read,
        cache_write_tokens: written,
        cache_write_1h_tokens: hour ? written : 0,
        output_tokens: REPLY_TOKENS,
      },
    };
    [history, added] = [history + added, REPLY_TOKENS + tokens];
    content = [{ type: 'tool_result', tool_use_id: id, content: result }];
    return record;
  });
}
