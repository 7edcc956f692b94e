import { z } from 'zod';
import { digest } from '@/core/digest';
import { label } from '@/core/input-fields';
import { maskSecrets } from '@/core/secrets/mask';
import { mockSchema } from '@/core/tools/mock';
import { type Assertion, assertionSchema } from './assertions/assertion';
import { entrySchema, messagesOf } from './conversation';
import { filesSchema } from './input-files';
import { openingWords } from './opening-words';

const message = z.string().regex(/\S/, 'a message cannot be empty');

export const promptSchema = z
  .strictObject({
    id: label.optional().describe('What runs are compared by; derived from the text'),
    text: message.optional().describe("The user's message"),
    turns: z.array(message).min(1).optional().describe('User messages sent one after another, after "text" if given'),
    history: z
      .array(entrySchema)
      .optional()
      .describe('The conversation before "text", which is quoted and not replayed'),
    progress: z
      .array(entrySchema)
      .optional()
      .describe('What the agent has done about "text" so far; it goes on from there'),
    asserts: z.array(assertionSchema).default([]),
    route: z.string().min(1).optional().describe('The skill or tool that this prompt should lead to'),
    routing_only: z
      .boolean()
      .optional()
      .describe('Ends the trial as soon as the agent has loaded a skill, or begun without one'),
    split: z.enum(['train', 'validation', 'test']).optional(),
    mocks: z.array(mockSchema).default([]).describe("Tried before the benchmark's own mocks"),
    files: filesSchema.optional().describe("Copied into the trial's folder, after the benchmark's own"),
    setup: z.string().trim().min(1).optional().describe("A shell command that runs after the benchmark's own"),
  })
  .refine(({ text, turns }) => (text ?? turns) !== undefined, 'a prompt needs "text", or "turns" for a conversation')
  .refine(({ routing_only, text, turns = [] }) => !routing_only || turns.length + Number(text !== undefined) <= 1, {
    path: ['routing_only'],
    message: 'such a trial ends at the first message; put the earlier ones under "history"',
  });

type PromptEntry = z.infer<typeof promptSchema>;

export interface BenchmarkPrompt extends PromptEntry {
  id: string;
  /** The first message. */
  text: string;
  /** Every user message in order, `text` first. */
  turns: string[];
}

/** Readable words, then a hash that keeps apart prompts which begin alike. Spacing, position and secrets play no part. */
export function defaultPromptId(turns: string[], sent: string[] = turns): string {
  const plain = (texts: string[]): string =>
    texts.map((text) => maskSecrets(text).normalize().replace(/\s+/g, ' ').trim()).join('\n');
  const text = plain(turns);
  return [...openingWords(text), digest(sent[0] === turns[0] ? text : plain(sent)).slice(0, 6)].join('-');
}

/** For a team that keeps usage only: an id that was made of a prompt's opening words becomes a hash. Any other stays. */
export function idWithoutWords(id: string): string {
  const isDerived = /^[^A-Z]+-[\da-f]{6}(?:-\d+)?$/.test(id);
  return isDerived ? digest(id).slice(0, 12) : id;
}

/** What can be told of a trial that ends at the agent's first step. */
const ROUTING_ASSERTION = /^(?:skill_|max_|tool_(?:called|not_called|arguments)$)/;

/** Gives each prompt its id and turns. A repeated text gets a numbered id; a repeated `id` is a mistake. */
export function completePrompts(
  entries: PromptEntry[],
  common: Assertion[],
  context: z.RefinementCtx,
): BenchmarkPrompt[] {
  const firstWithId = new Map<string, number>();
  const repeats = new Map<string, number>();
  return entries.map((entry, index) => {
    const turns = [...(entry.text === undefined ? [] : [entry.text]), ...(entry.turns ?? [])];
    let id = entry.id;
    if (id === undefined) {
      const derived = defaultPromptId(turns, messagesOf({ ...entry, turns }));
      const count = (repeats.get(derived) ?? 0) + 1;
      repeats.set(derived, count);
      id = count === 1 ? derived : `${derived}-${count}`;
    }
    const first = firstWithId.get(id);
    if (first === undefined) firstWithId.set(id, index);
    else {
      const message = `duplicate id "${id}": prompt ${first + 1} has it too; give each prompt its own id`;
      context.addIssue({ code: 'custom', path: ['prompts', index, 'id'], message });
    }
    const other = entry.routing_only && [...common, ...entry.asserts].find(({ type }) => !ROUTING_ASSERTION.test(type));
    if (other) {
      const message = `such a trial ends before the work is done, so it cannot check "${other.type}"`;
      context.addIssue({ code: 'custom', path: ['prompts', index, 'routing_only'], message });
    }
    return { ...entry, id, text: turns[0] ?? '', turns, asserts: [...common, ...entry.asserts] };
  });
}
