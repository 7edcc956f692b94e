import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { modelChoice } from '@/core/routing/model-choice';
import { RunStop } from '@/core/runs/run-stop';
import type { MeterReading } from '@/core/runs/spending-meter';
import { readSkillTool } from '@/core/tools/read-skill';
import { skillListing } from '@/core/tools/skill-listing';
import type { ToolSpec } from '@/core/tools/tool-source';
import type { CheckProgress } from '@/db/schema/routing-checks';
import { storeBatch } from '@/services/captures/store-captures';
import { openMeter } from '@/services/runs/open-meter';
import { openModel } from '@/services/runs/open-model';
import type { Subject } from './benchmark-scope';

export interface Confirmation extends MeterReading {
  model: string;
  asked: number;
  /** Why some close calls have no answer. */
  stopped: string | null;
}

interface Questions extends Subject {
  team: string;
  tools: ToolSpec[];
  texts: string[];
  signal?: AbortSignal;
  /** What an earlier attempt has got, which is not asked again. */
  earlier?: CheckProgress;
  onAnswer?(progress: Omit<CheckProgress, 'answered_for'>): Promise<void>;
}

/** One call for each text, with the listing and nothing else. No tool is run. Every call is stored as a capture. */
export async function askModel(
  actor: Actor,
  { benchmark, skills, tools, team, texts, signal, earlier, onAnswer }: Questions,
): Promise<{ answers: Map<string, string | null>; confirmation: Confirmation }> {
  const budget = await openMeter({ max_cost_usd: benchmark.max_cost_usd ?? null, spent: earlier?.spent });
  const model = budget.metered(openModel(benchmark.model, benchmark));
  const { temperature, max_output_tokens, reasoning_effort, project } = benchmark;
  const call = { system: skillListing(skills, []) || null, tools: [...readSkillTool(skills).tools, ...tools] };
  const names = new Set([...skills, ...tools].map(({ name }) => name));
  const writer = new CaptureBatcher((records) => storeBatch(actor, records));
  const session = `routing/${randomUUID()}`;
  const answers = new Map(earlier?.answers);
  let stopped: string | null = null;
  let unanswered: string | null = null;

  async function ask(text: string, at: number): Promise<void> {
    if (stopped !== null || answers.has(text)) return;
    const turns = [{ role: 'user', text } as const];
    const { record, exchange, failure } = await model.call(
      { ...call, turns, temperature, max_output_tokens, reasoning_effort },
      signal,
    );
    const unfinished = whyUnfinished(exchange.reply);
    if (failure?.kind === 'filtered') unanswered ??= failure.message;
    else if (failure) stopped ??= failure.message;
    else if (unfinished) unanswered ??= `A reply ${unfinished}.`;
    else answers.set(text, modelChoice(exchange.reply.parts, names));
    await writer.write({ id: `${session}/${at}`, origin: 'benchmark', team, project, session, ...record });
    await onAnswer?.({ answers: [...answers], spent: budget.spent() });
  }

  await pLimit(benchmark.concurrency).map(texts, (text, at) =>
    ask(text, at).catch((error: unknown) => {
      if (!(error instanceof RunStop || signal?.aborted)) throw error;
      stopped ??= error instanceof RunStop ? error.message : 'It was interrupted.';
    }),
  );
  return {
    answers,
    confirmation: { model: benchmark.model, asked: answers.size, ...budget.spent(), stopped: stopped ?? unanswered },
  };
}
