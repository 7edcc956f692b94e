import { z } from 'zod';
import { textTokens } from '@/core/dialects/estimate-tokens';
import type { ModelTool } from '@/core/models/model-call';
import { escapeRegExp, excerpt } from '@/core/text';
import { invalidArguments } from '@/core/tools/invalid-arguments';
import type { Span } from './condense-trace';
import { skillPath } from './editable-files';

/** The name under which the diff since the last passing version is read. */
export const CHANGES = 'changes';

const PAGE = 12_000;
/** For all that the tools return while one edit is written. */
export const READING_TOKENS = 30_000;
const MOST_TERMS = 8;
const MOST_MATCHES = 16;
const AROUND = 200;
/** Counting stops here, so that a term such as a comma costs no time. */
const MOST_COUNTED = 5000;

const SOURCE = 'A trace, as "trace 2", or the path of one of the skill\'s files';

export const READING_TOOLS: ModelTool[] = [
  {
    name: 'read',
    description: `Read part of a trace or of a file, ${PAGE} characters at a time. A whole trace also has the agent's system prompt and tool definitions.`,
    input_schema: {
      type: 'object',
      properties: {
        source: { type: 'string', description: SOURCE },
        offset: { type: 'integer', description: 'The character to start at. By default 0' },
        length: { type: 'integer', description: 'For fewer characters' },
      },
      required: ['source'],
    },
  },
  {
    name: 'search',
    description:
      'Find texts in whole traces and files, with what surrounds each match and its offset. Cheaper than reading a large result.',
    input_schema: {
      type: 'object',
      properties: {
        terms: {
          type: 'array',
          items: { type: 'string' },
          description: `Up to ${MOST_TERMS} plain texts, each looked for by itself. Case is ignored`,
        },
        source: { type: 'string', description: `${SOURCE}. By default, all` },
      },
      required: ['terms'],
    },
  },
];

const position = z.coerce.number().int().nonnegative().nullish();
const readSchema = z.object({ source: z.coerce.string(), offset: position, length: position });
const searchSchema = z.object({
  terms: z.preprocess((terms) => [terms].flat(), z.array(z.string().min(1).max(200)).min(1).max(MOST_TERMS)),
  source: z.coerce.string().nullish(),
});

/** All that the proposer can open. Nothing else is within its tools' reach: neither the disk nor a held-out trace. */
export interface Sources {
  /** Whole, in the order of their ids, which start at 1. `shown` is what the request holds of each. */
  traces: readonly { text: string; shown: readonly Span[] }[];
  /** By path. Null for a file that is not text. */
  files: ReadonlyMap<string, () => string | null>;
  /** The paths of those that the request holds. */
  shown: ReadonlySet<string>;
  changes: string;
}

interface Source {
  name: string;
  text: string;
  shown: readonly Span[];
  /** Its index, for a trace. */
  trace?: number;
}

export interface Reader {
  answer(tool: string, input: unknown): { text: string; is_error: boolean };
  /** The indexes of the traces that it has given a part of. */
  opened: Set<number>;
  isUsedUp(): boolean;
}

class Refused extends Error {}

/** Answers the proposer's calls of its read-only tools. The same calls always get the same answers. */
export function createReader({ traces, files, shown, changes }: Sources): Reader {
  const opened = new Set<number>();
  let tokens = 0;
  const traceSources = traces.map((each, trace): Source => ({ name: `trace ${trace + 1}`, ...each, trace }));
  const fileSource = (name: string, text: string): Source => ({
    name,
    text,
    shown: shown.has(name) ? [[0, text.length]] : [],
  });

  function find(name: string): Source {
    const text = files.get(skillPath(name))?.();
    if (text === null) throw new Refused(`${name} is not UTF-8 text.`);
    if (text !== undefined) return fileSource(skillPath(name), text);
    if (name === CHANGES && changes !== '') return { name, text: changes, shown: [] };
    const trace = traceSources[Number(/^(?:trace\W*)?(\d+)$/i.exec(name.trim())?.[1]) - 1];
    if (trace) return trace;
    const known = `"trace 1" to "trace ${traces.length}", and the files ${excerpt([...files.keys()].join(', '), 2000)}`;
    throw new Refused(`There is no "${excerpt(name, 100)}". There are ${known}.`);
  }

  function quote({ text, trace }: Source, from: number, to: number): string {
    const part = text.slice(from, to).toWellFormed();
    if (trace === undefined) return part;
    opened.add(trace);
    return `<trace id="${trace + 1}">\n${part}\n</trace>`;
  }

  function read({ source, offset, length }: z.output<typeof readSchema>): string {
    const found = find(source);
    const [from, size] = [offset ?? 0, found.text.length];
    if (from > size) throw new Refused(`${found.name} has only ${size} characters.`);
    const to = Math.min(size, from + Math.min(length || PAGE, PAGE));
    return `[${found.name}, characters ${from} to ${to} of ${size}]\n${quote(found, from, to)}`;
  }

  function searchFor(term: string, sources: Source[], most: number): string {
    const pattern = new RegExp(escapeRegExp(term), 'gi');
    const matches: { source: Source; at: number; rank: number }[] = [];
    let [count, known] = [0, 0];
    for (const source of sources) {
      let [rank, shownTo] = [0, -1];
      for (const { index: at } of source.text.matchAll(pattern)) {
        if (++count > MOST_COUNTED && rank > 0) break;
        const isKnown = source.shown.some(([from, to]) => from <= at && at + term.length <= to);
        if (isKnown) known++;
        if (isKnown || at + term.length <= shownTo) continue;
        matches.push({ source, at, rank: rank++ });
        shownTo = at + term.length + AROUND;
      }
    }
    // Sources take turns, and a match that reads like an earlier one, as in the same result of another trace, is left out.
    const said = new Set<string>();
    const quotes: string[] = [];
    let isPartial = false;
    for (const { source, at } of matches.sort((a, b) => a.rank - b.rank)) {
      const [from, to] = [Math.max(0, at - AROUND), at + term.length + AROUND];
      const text = source.text.slice(from, to);
      if (said.has(text)) continue;
      isPartial = quotes.length === most;
      if (isPartial) break;
      said.add(text);
      quotes.push(`[${source.name}, from offset ${from}]\n${quote(source, from, to)}`);
    }
    const total = count > MOST_COUNTED ? `over ${MOST_COUNTED}` : count;
    const rest = isPartial ? ' Not all are shown: name a source, or a longer text.' : '';
    const above = known > 0 ? ` Not repeated here: ${known} in what you were first shown.` : '';
    return [`Matches of ${JSON.stringify(term)}: ${total}.${above}${rest}`, ...quotes].join('\n');
  }

  function search({ terms, source }: z.output<typeof searchSchema>): string {
    const sources = source
      ? [find(source)]
      : [...traceSources, ...[...files].map(([name, text]) => fileSource(name, text() ?? ''))];
    return terms.map((term) => searchFor(term, sources, Math.ceil(MOST_MATCHES / terms.length))).join('\n\n');
  }

  function run(tool: string, input: unknown): string {
    if (tokens >= READING_TOKENS) throw new Refused('No more can be read. Propose your edits from what you have seen.');
    function given<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
      const { data, error } = schema.safeParse(input);
      if (error) throw new Refused(invalidArguments(error).result ?? '');
      return data;
    }
    if (tool === 'read') return read(given(readSchema));
    if (tool === 'search') return search(given(searchSchema));
    throw new Refused(`There is no tool "${excerpt(tool, 100)}".`);
  }

  return {
    opened,
    isUsedUp: () => tokens >= READING_TOKENS,
    answer(tool, input) {
      try {
        const text = run(tool, input);
        tokens += textTokens(text);
        return { text, is_error: false };
      } catch (error) {
        if (error instanceof Refused) return { text: error.message, is_error: true };
        throw error;
      }
    },
  };
}
