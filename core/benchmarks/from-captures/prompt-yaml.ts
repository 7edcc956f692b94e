import { isDeepStrictEqual } from 'node:util';
import { Document, isNode, isSeq, parseDocument, visit } from 'yaml';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { messagesOf } from '@/core/benchmarks/conversation';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { SkillgaugeError } from '@/core/errors';
import type { PromptEntry } from './prompt-entry';

/** Written so that it reads back the same wherever it is put, with each assertion on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, map) {
      if (typeof map.get('type') === 'string' && !map.has('properties')) map.flow = true;
    },
    Scalar(_, scalar) {
      // A block scalar's own spacing would depend on the lines around it.
      if (typeof scalar.value === 'string' && /^\s|\s$|#|[^\P{C}\n]|[\u2028\u2029]/u.test(scalar.value))
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/** Where the new prompt goes and what is put there, which leaves every other byte of the file alone. */
function insertion(text: string, prompt: PromptEntry): { at: number; added: string } | null {
  const list = parseDocument(text).get('prompts', true);
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  if (!isSeq(list) || !list.range || !isNode(last) || !last.range) return null;
  if (list.flow) return { at: last.range[1], added: `, ${JSON.stringify(prompt)}` };

  const [start, end] = list.range;
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
  const lineEnd = text.indexOf('\n', end - 1);
  const at = lineEnd < 0 ? text.length : lineEnd + 1;
  const lead = (lineEnd < 0 ? '\n' : '') + (/\n\r?\n *- /.test(text.slice(start, end)) ? '\n' : '');
  const added = lead + toYaml([prompt]).replace(/^(?=.)/gm, indent);
  return { at, added: added.replaceAll('\n', /\r?\n/.exec(text)?.[0] ?? '\n') };
}

/** The file with one more prompt. It is read back, and refused unless that prompt is all that has changed. */
export async function withPrompt(
  text: string,
  file: string,
  prompt: PromptEntry,
): Promise<{ text: string; added: string; benchmark: Benchmark }> {
  const before = await parseBenchmark(text, file);
  const asked = messagesOf({ ...prompt, turns: prompt.turns ?? [prompt.text ?? ''] });
  if (before.prompts.some((each) => isDeepStrictEqual(messagesOf(each), asked)))
    throw new SkillgaugeError('conflict', `${file} has this prompt already.`);
  const place = insertion(text, prompt);
  if (place) {
    const next = text.slice(0, place.at) + place.added + text.slice(place.at);
    const benchmark = await parseBenchmark(next, file);
    const { prompts, ...after } = benchmark;
    const last = prompts.at(-1);
    // A file's first assertion changes its default `pass_score`.
    const isSame = isDeepStrictEqual(
      { ...after, pass_score: before.pass_score, prompts: prompts.slice(0, -1) },
      before,
    );
    if (isSame && last && isDeepStrictEqual(messagesOf(last), asked))
      return { text: next, added: place.added, benchmark };
  }
  throw new SkillgaugeError(
    'invalid',
    `The prompts of ${file} are written in a way that cannot be added to. Choose a new file.`,
  );
}
