import { asObject, asText, tryParseJson } from '@/core/json';
import { type HttpResult, readHttpResult } from '@/demo/model/agent/http-result';

export interface TracedRequest extends HttpResult {
  url: string;
}

export interface Trace {
  failed: boolean;
  /** The names that `read_skill` was called with. */
  loaded: string[];
  requests: TracedRequest[];
  reply: string;
  failed_assertions: string[];
}

export interface Evidence {
  name: string;
  /** The text of SKILL.md. */
  skill: string;
  traces: Trace[];
  /** The calls with which agents fixed what people had corrected. */
  repairs: string[];
}

/** A changed skill, and why. */
export interface Fix {
  skill: string;
  rationale: string;
}

const ENTRY = /^(Prompt|Tool call|Tool result|Reply|Failed assertion)\b[^:\n]*: ?/m;

export function readEvidence(request: string): Evidence | undefined {
  // Instructions may mention the tags, so an opening tag counts only where a line starts.
  const [, name, skill] = /^<skill name="([^"]*)"[^>]*>\r?\n?(.*?)<\/skill>/ms.exec(request) ?? [];
  if (name === undefined || skill === undefined) return undefined;
  const traces = [...request.matchAll(/^<trace\b([^>]*)>(.*?)<\/trace>/gms)];
  const repairs = request.match(/(?<=The agent fixed it with ).*/g) ?? [];
  return {
    name,
    skill,
    repairs,
    traces: traces.map(([, tag = '', text = '']) => readTrace(text, tag.includes('"failed"'))),
  };
}

function readTrace(text: string, failed: boolean): Trace {
  const trace: Trace = { failed, loaded: [], requests: [], reply: '', failed_assertions: [] };
  const parts = text.split(ENTRY);
  let url: string | null = null;
  for (let at = 1; at < parts.length; at += 2) {
    const [kind, content = ''] = [parts[at], parts[at + 1]?.trim()];
    if (kind === 'Tool call') {
      const sent = asObject(tryParseJson(/\{.*\}/s.exec(content)?.[0] ?? ''));
      url = asText(sent.url);
      if (content.startsWith('read_skill')) trace.loaded.push(String(sent.name));
    }
    if (kind === 'Tool result' && url !== null) trace.requests.push({ url, ...readHttpResult(content) });
    if (kind === 'Reply') trace.reply = content;
    if (kind === 'Failed assertion') trace.failed_assertions.push(content);
  }
  return trace;
}

/** The last request of each failed trace: where the agent stopped. */
export function finalRequests({ traces }: Evidence): TracedRequest[] {
  return traces.filter(({ failed }) => failed).flatMap(({ requests }) => requests.slice(-1));
}
