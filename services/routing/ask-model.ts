import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { modelChoice } from '@/core/routing/model-choice';
import { RunStop } from '@/core/runs/run-stop';
import type { MeterReading } from '@/core/runs/spending-meter';
import { readSkillTool } from '@/core/tools/read-skill';
import { skillListing } from '@/core/tools/skill-listing';
import type { ToolSpec } from '@/core/tools/tool-source';
import type { CheckProgress } from '@/db/schema/routing-checks';
import { meteredCall, openMeter } from '@/services/runs/metered-call';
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
  const meter = await openMeter({ max_cost_usd: benchmark.max_cost_usd ?? null, spent: earlier?.spent });
  const { temperature, max_output_tokens, reasoning_effort, project } = benchmark;
  const call = { system: skillListing(skills, []) || null, tools: [...readSkillTool(skills).tools, ...tools] };
  const names = new Set([...skills, ...tools].map(({ name }) => name));
  const place = { team, project, session: `routing/${randomUUID()}` };
  const send = meteredCall(actor, openModel(benchmark.model, benchmark), { purpose: 'check', ...place, meter, signal });
  const answers = new Map(earlier?.answers);
  let stopped: string | null = null;
  let unanswered: string | null = null;

  async function ask(text: string): Promise<void> {
    if (stopped !== null || answers.has(text)) return;
    const turns = [{ role: 'user', text } as const];
    const { reply, failure } = await send({ ...call, turns, temperature, max_output_tokens, reasoning_effort });
    const unfinished = whyUnfinished(reply);
    if (failure?.kind === 'filtered') unanswered ??= failure.message;
    else if (failure) stopped ??= failure.message;
    else if (unfinished) unanswered ??= `A reply ${unfinished}.`;
    else answers.set(text, modelChoice(reply.parts, names));
    await onAnswer?.({ answers: [...answers], spent: meter.spent() });
  }

  await pLimit(benchmark.concurrency).map(texts, (text) =>
    ask(text).catch((error: unknown) => {
      if (!(error instanceof RunStop || signal?.aborted)) throw error;
      stopped ??= error instanceof RunStop ? error.message : 'It was interrupted.';
    }),
  );
  return {
    answers,
    confirmation: { model: benchmark.model, asked: answers.size, ...meter.spent(), stopped: stopped ?? unanswered },
  };
}
