// What coding clients write anew in every trial. A rule is tied to the place where its client puts the text, so that the
// same words in a skill, a tool or a command's own output still count. What no rule knows only makes a trial live.
import type { ClientName } from '@/core/clients/profiles';
import { digest } from '@/core/digest';
import { asObject, isObject } from '@/core/json';
import type { ClientRequest, ModelCall } from '@/core/models/model-call';
import { DAY_MS } from '@/core/time/time';

/** A request, less the text that is set aside. A reply that uses one of `dates` or `names` holds only for the same ones. */
export interface LastingRequest {
  hash: string;
  /** Today's date, as the client states it. */
  dates: string[];
  /** What the client has called a sub-agent or a file of saved output. */
  names: string[];
}

interface Rule {
  /** Matches a text's path, in which a list's item has its index and its role or type: `input[2 user].content`. */
  at: RegExp;
  /** What it matches is set aside. */
  text: RegExp;
  /** Left out for what no reply depends on. An `id` ties a call to its result, and is replaced by its number. */
  kind?: 'dates' | 'names' | 'id';
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const SYSTEM = anyOf(
  /^(?:system|instructions|systemInstruction)\b/,
  /^(?:messages|input)\[\d+ (?:system|developer)\]\.content/,
);
/** The first text of a result, which is where Codex writes its header. */
const CODEX_RESULT = /^input\[\d+ \w+_call_output\]\.output(?:\[0 \w+\]\.text)?$/;
const GEMINI_RESULT = /^contents\[\d+ user\]\.parts\[\d+\]\.functionResponse\.response\.(?:output|content)$/;
const RESULT = anyOf(
  /^messages\[\d+ user\]\.content\[\d+ tool_result\]\.content(?:\[\d+ text\]\.text)?$/,
  /^messages\[\d+ tool\]\.content$/,
  CODEX_RESULT,
  GEMINI_RESULT,
);
const GEMINI_CALL_ID: Rule = {
  at: /^contents\[\d+ \w+\]\.parts\[\d+\]\.function(?:Call|Response)\.id$/,
  text: /.+/g,
  kind: 'id',
};

/** Labels for the provider's books and cache, which no model sees. */
const LABELS: Rule = { at: /^(?:metadata\.user_id|prompt_cache_key|promptCacheKey|safety_identifier)$/, text: /.+/g };

const RULES: Record<ClientName, Rule[]> = {
  'claude-code': [
    { at: SYSTEM, text: /(?<=^Today's date is )[\d-]{10}(?=\.$)/gm, kind: 'dates' },
    {
      at: RESULT,
      text: /(?<=^<persisted-output>\nOutput too large \([^\n)]{1,20}\)\. Full output saved to: )\S+/g,
      kind: 'names',
    },
    {
      at: RESULT,
      text: /(?<=\nagentId: (?:\w+ \(use SendMessage with to: ')?)a[\da-f]{16}(?=[^\n]{0,200}\n<usage>[^<]{0,200}<\/usage>$)/g,
      kind: 'names',
    },
    { at: RESULT, text: /(?<=\n<usage>\w+: \d+\ntool_uses: \d+\nduration_ms: )\d+(?=<\/usage>$)/g },
  ],
  codex: [
    { at: /^input\[\d+ \w+\]\.id$/, text: /^[a-z]+_[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/g, kind: 'id' },
    {
      at: /^input\[\d+ user\]\.content\[\d+ input_text\]\.text$/,
      text: /(?<=^<environment_context>\n(?:[^\n]{0,400}\n){0,9} *<current_date>)[\d-]{10}/g,
      kind: 'dates',
    },
    { at: CODEX_RESULT, text: /(?<=^Chunk ID: )\w+/g },
    {
      at: CODEX_RESULT,
      text: /(?<=^(?:(?:Script \w+|Chunk ID: \w+|Exit code: -?\d+)\n)?Wall time:? )[\d.]+(?= seconds\n)/g,
    },
    // A command's outcome, as a script prints it. The command's own output follows as a string, with its quotes escaped.
    {
      at: /^input\[\d+ custom_tool_call_output\]\.output\[\d+ \w+\]\.text$/,
      text: /\{"chunk_id":"[\da-f]{6}","wall_time_seconds":[\d.e-]+(?=,"exit_code":-?\d+,"original_token_count":\d+,"output":")/g,
    },
  ],
  gemini: [
    GEMINI_CALL_ID,
    {
      at: /^contents\[0 user\]\.parts\[0\]\.text$/,
      text: /(?<=^<session_context>\n[^\n]{0,200}\nToday's date is )[^(\n]+(?= \()/g,
      kind: 'dates',
    },
    { at: GEMINI_RESULT, text: /(?<=\nProcess Group PGID: )\d+(?=(?:\n<\/untrusted_context>)?$)/g },
    { at: GEMINI_RESULT, text: /(?<=^Output too large\. [^\n]{0,100} For full output see: )\S+/g, kind: 'names' },
  ],
  opencode: [
    GEMINI_CALL_ID,
    { at: SYSTEM, text: /(?<=^ {2}Today's date: )\w{3} \w{3} \d\d \d{4}$/gm, kind: 'dates' },
    { at: RESULT, text: /(?<=^<task id=")ses_\w+/g, kind: 'names' },
    { at: RESULT, text: /(?<=^\.\.\.output truncated\.\.\.\n\nFull output saved to: )\S+/g, kind: 'names' },
  ],
};

/** The headers that change what a provider does. The others name the session, the SDK or the attempt. */
const STEERING_HEADERS = ['anthropic-beta', 'anthropic-version', 'openai-beta'];

/** In whichever time zone. Any other date is the benchmark's own. */
const isToday = (date: string): boolean => Math.abs(Date.parse(date) - Date.now()) < 2 * DAY_MS;

/** `client` is null for the built-in agent and for a command, of whose text nothing is set aside. */
export function lastingRequest(call: ModelCall | ClientRequest, client: ClientName | null): LastingRequest {
  if (!('path' in call)) return { hash: digest(JSON.stringify(call)), dates: [], names: [] };
  const rules = [LABELS, ...(client ? RULES[client] : [])];
  const found = { dates: [] as string[], names: [] as string[], id: [] as string[] };

  /** A text becomes the list of its lasting pieces, so that nothing in it can pass for a gap. */
  function piecesOf(text: string, path: string): unknown {
    const hits = rules
      .flatMap(({ at, text: pattern, kind }) =>
        (at.test(path) ? [...text.matchAll(pattern)] : []).map((hit) => ({ hit, kind })),
      )
      .filter(({ hit, kind }) => kind !== 'dates' || isToday(hit[0]))
      .sort((a, b) => a.hit.index - b.hit.index);
    let from = 0;
    const pieces = hits.flatMap(({ hit, kind }) => {
      if (kind && !found[kind].includes(hit[0])) found[kind].push(hit[0]);
      const before = text.slice(from, hit.index);
      from = hit.index + hit[0].length;
      return [before, kind ? found[kind].indexOf(hit[0]) : null];
    });
    return hits.length === 0 ? text : [...pieces, text.slice(from)];
  }

  function lasting(value: unknown, path: string): unknown {
    if (typeof value === 'string') return piecesOf(value, path);
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, lasting(item, path ? `${path}.${key}` : key)]),
      );
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => {
      const { type, role = type } = asObject(item);
      return lasting(item, `${path}[${index}${typeof role === 'string' ? ` ${role}` : ''}]`);
    });
  }

  // Codex's `client_metadata` is all ids of its installation, session and turn.
  const { tools, client_metadata: _, ...body } = call.body;
  const headers = STEERING_HEADERS.map((name) => call.headers[name]);
  const hash = digest(JSON.stringify([call.path, headers, tools, lasting(body, '')]));
  return { hash, dates: found.dates, names: found.names };
}
