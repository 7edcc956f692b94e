import type { ContextBlock } from '@/core/captures/views';
import type { Chunk } from './audit/chunk-text';
import { type Field, LARGE_RESULT_TOKENS } from './audit/heaviest-fields';
import type { ResultSource } from './client-content';
import { tokensOf } from './kinds';
import { type LoggedStep, type NewPiece, REASONING } from './logged-step';
import { apportion, mergeBlocks } from './split-context';

export interface LoggedCall {
  /** Null where its content is not kept. */
  step: LoggedStep | null;
  input_tokens: number;
  cache_read_tokens: number;
  /** The history was compacted before it. */
  compacted: boolean;
}

/** A text or a tool's result in a prompt. Sizes and positions are in reported tokens. */
export interface Held {
  at: number;
  tokens: number;
  /** Counts the pieces of its conversation, so it is the same in every call that carries it. */
  number: number;
  chunks?: Chunk[];
  result?: { tool: string; source: ResultSource | null; fields: Field[]; size: number; answer_tokens: number };
}

export interface RebuiltPrompt {
  /** They add up to the call's `input_tokens`, give or take a rounding error: see `wholeBlocks`. */
  blocks: ContextBlock[];
  /** The team's texts and the large results that it carries, and the small results that are new in it. */
  held: Held[];
}

const OPENING = { kind: 'unrecorded', name: 'System prompt, tools and all else before the log begins' } as const;
const UNLOGGED = { kind: 'unrecorded', name: 'Added later, and not in the log' } as const;
/** How far the tokens by which a prompt grew can be from the estimate of what was added, and still be just that. */
const PLAUSIBLE = { least: 0.5, most: 2.5, framing: 150 };
/** In a smaller step, framing hides how densely the text is tokenized. */
const TELLING_TOKENS = 1000;

const isReasoning = ({ name, kind }: ContextBlock): boolean => kind === 'history' && name === REASONING;
const isConversation = ({ kind, name }: ContextBlock): boolean => kind !== 'system' && name !== OPENING.name;

/**
 * One agent's conversation, rebuilt call by call. A prompt is the one before it, plus that call's reply and the new
 * input. The provider's counts say by how much it grew, and that growth is shared among the new pieces by their size.
 */
export class LoggedHistory {
  private blocks: ContextBlock[] = [];
  private held: Held[] = [];
  private before: LoggedStep | null = null;
  /** The input of calls that were refused, which the next one sends too. */
  private unsent: NewPiece[] = [];
  private asked = new Map<string | null, LoggedStep['asked'][number]>();
  private pieces = 0;
  /** Reported tokens for each estimated one, as last measured. */
  private density = 1;

  next({ step, input_tokens, cache_read_tokens, compacted }: LoggedCall): RebuiltPrompt {
    const request = [...this.unsent, ...(step?.request ?? [])];
    if (compacted) [this.blocks, this.held, this.before] = [[], [], null];
    this.unsent = input_tokens === 0 ? request : [];
    if (input_tokens === 0) return { blocks: [], held: [] };

    const added = [...(this.before?.reply ?? []), ...this.unlistedResults(request), ...request];
    const [known, estimate] = [tokensOf(this.blocks), tokensOf(added)];
    const growth = input_tokens - known;
    // A prompt that was read from the cache to its end has lost nothing, however little it grew.
    const isWhole = growth >= PLAUSIBLE.least * estimate || (growth > 0 && cache_read_tokens >= 0.98 * known);
    const isExplained = known > 0 && growth <= PLAUSIBLE.most * estimate + PLAUSIBLE.framing;
    const size =
      estimate &&
      (isWhole && isExplained
        ? growth
        : Math.min(estimate * this.density, input_tokens, isWhole ? growth : input_tokens));
    if (isWhole && isExplained && estimate >= TELLING_TOKENS) this.density = growth / estimate;
    this.drop(known + size - input_tokens);
    const unlogged = input_tokens - size - tokensOf(this.blocks);
    if (unlogged > 0.5) this.blocks = [...this.blocks, { ...(known === 0 ? OPENING : UNLOGGED), tokens: unlogged }];
    const small = this.add(added, size / estimate, tokensOf(step?.reply.filter((piece) => !isReasoning(piece)) ?? []));

    this.before = step;
    for (const tool of step?.asked ?? []) this.asked.set(tool.id, tool);
    return { blocks: this.blocks, held: [...this.held, ...small] };
  }

  /** Some logs give a result only with the call that asked for it. */
  private unlistedResults(request: NewPiece[]): NewPiece[] {
    if (request.some(({ result }) => result)) return [];
    return (this.before?.asked ?? []).flatMap(({ id, name, tokens }) =>
      tokens > 0 ? { kind: 'tool_result', name, tokens, result: { call_id: id, fields: [] } } : [],
    );
  }

  /** A log does not say what its client dropped. Clients drop reasoning first, and their own prompt last. */
  private drop(tokens: number): void {
    let left = tokens;
    for (const isDropped of [isReasoning, isConversation, (): boolean => true]) {
      const [all, droppable] = [tokensOf(this.blocks), tokensOf(this.blocks.filter(isDropped))];
      if (left < 1e-6 || droppable === 0) continue;
      const taken = Math.min(left, droppable);
      const kept = 1 - taken / droppable;
      left -= taken;
      this.blocks = this.blocks.map((block) => (isDropped(block) ? { ...block, tokens: block.tokens * kept } : block));
      const share = isDropped === isReasoning ? 1 : kept;
      this.held = this.held
        .map((held) => ({ ...held, at: held.at * (1 - taken / all), tokens: held.tokens * share }))
        .filter((held) => held.tokens >= 1);
    }
  }

  /** Returns the small results, which are not followed through later calls. */
  private add(added: NewPiece[], scale: number, answer_tokens: number): Held[] {
    const isNewTurn = added.some(({ kind }) => kind === 'user');
    const blocks = this.blocks.map(
      (block): ContextBlock =>
        isNewTurn && block.kind === 'user' ? { ...block, kind: 'history', name: 'User messages' } : block,
    );
    const small: Held[] = [];
    let at = tokensOf(blocks);
    for (const { kind, name, chunks, result, tokens: estimate } of added) {
      const [tokens, number] = [estimate * scale, this.pieces++];
      const { name: tool = name, skill = null, source = null } = (result && this.asked.get(result.call_id)) ?? {};
      blocks.push(skill ? { kind: 'skill', name: skill, tokens } : { kind, name: tool, tokens });
      if (chunks) this.held.push({ at, tokens, number, chunks });
      if (result && !skill) {
        const details = { tool, source, fields: result.fields, size: tokens, answer_tokens };
        (tokens >= LARGE_RESULT_TOKENS ? this.held : small).push({ at, tokens, number, result: details });
      }
      at += tokens;
    }
    this.blocks = mergeBlocks(blocks);
    return small;
  }
}

/** The blocks in whole tokens, which add up to `input_tokens` exactly. */
export function wholeBlocks({ blocks }: RebuiltPrompt, input_tokens: number): ContextBlock[] {
  const shares = apportion(
    input_tokens,
    blocks.map(({ tokens }) => tokens),
  );
  return mergeBlocks(blocks.map((block, index) => ({ ...block, tokens: shares[index] ?? 0 })));
}
