import type { Actor } from '@/core/access/actor';
import { type AnsweredMisroute, judgeMisroutes } from '@/core/check/misroutes';
import { messageOf } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { maskSecrets } from '@/core/secrets/mask';
import type { CheckBudget } from './check-budget';
import { MOST_ASKED, type RoutingPrediction } from './predict-routing';

/** Prompts that are meant for `from`, and go to `skill` or nearly do. */
export interface RoutingFinding {
  skill: string;
  from: string;
  severity: 'error' | 'warning';
  /** The model chose `skill`. Otherwise this is a prediction. */
  confirmed: boolean;
  prompts: string[];
  /** Why the model gave no answer. */
  unanswered: string | null;
}

type Suspect = RoutingPrediction['misroutes'][number];
type Question = Pick<Suspect, 'text' | 'source'>;

interface Answers {
  answers: Map<string, string | null>;
  /** Why some prompts have none. */
  stopped: string | null;
  /** The model was called, and neither answered nor billed anything. */
  is_down?: boolean;
}

/** The prompts are of one benchmark, whose model is asked. */
async function ask(
  actor: Actor,
  skills: RoutingPrediction['skills'],
  prompts: Question[],
  budget: CheckBudget,
  signal: AbortSignal,
): Promise<Answers> {
  const { source } = prompts[0] as Question;
  if (budget.refusal) return { answers: new Map(), stopped: budget.refusal };
  try {
    // First, so that a missing key starts no database.
    (await import('@/services/runs/open-model')).openModel(source.benchmark.model, source.benchmark);
    await (await import('@/services/database')).startDatabase();
    const team = await (await import('@/services/benchmarks/owned-benchmark')).teamOfBenchmark(actor, source.path);
    const { askModel } = await import('@/services/routing/check-benchmark');
    const benchmark = { ...source.benchmark, max_cost_usd: budget.capFor(source.benchmark.max_cost_usd) };
    const texts = prompts.map(({ text }) => text);
    const questions = { benchmark, skills, team, texts, signal, tools: [], progress: null };
    const { answers, confirmation } = await askModel(actor, questions);
    budget.add(confirmation);
    return { answers, stopped: confirmation.stopped, is_down: answers.size === 0 && !confirmation.spent_tokens };
  } catch (error) {
    return { answers: new Map(), stopped: messageOf(error) };
  }
}

function byPair(suspects: Suspect[]): Suspect[][] {
  return [...groupBy(suspects, ({ rival, expected }) => JSON.stringify([rival, expected])).values()];
}

/** Asks a model, with every sibling listed, about the prompts at risk and the samples. Errors come first. */
export async function confirmRouting(
  actor: Actor,
  prediction: RoutingPrediction,
  budget: CheckBudget,
  signal: AbortSignal,
): Promise<RoutingFinding[]> {
  const { skills, changed, misroutes, samples } = prediction;
  // A provider that is down would otherwise be waited for once for each benchmark.
  const silent = new Map<string, Answers>();
  async function askAll(listed: typeof skills, prompts: Question[]): Promise<Map<Question['source'], Answers>> {
    const replies = new Map<Question['source'], Answers>();
    for (const [source, own] of groupBy(prompts, (prompt) => prompt.source)) {
      const { model } = source.benchmark;
      const reply = silent.get(model) ?? (await ask(actor, listed, own, budget, signal));
      if (reply.is_down) silent.set(model, reply);
      replies.set(source, reply);
    }
    return replies;
  }
  const takenFirst = misroutes.toSorted((a, b) => Number(b.is_taken) - Number(a.is_taken));
  const replies = await askAll(skills, [
    ...byPair(takenFirst).flatMap((same) => same.slice(0, MOST_ASKED)),
    ...samples,
  ]);
  const choiceOf = ({ source, text }: Question): string | null | undefined => replies.get(source)?.answers.get(text);
  const drawn = samples.flatMap((sample) => {
    const rival = choiceOf(sample);
    return rival && changed.has(rival) ? { ...sample, rival, is_taken: false } : [];
  });
  const atRisk = [...takenFirst, ...drawn];

  // A prompt that the model gave to the other skill before the change as well is not this change's fault.
  const earlierSkills = skills.flatMap((skill) =>
    changed.get(skill.name) === null ? [] : { ...skill, ...changed.get(skill.name) },
  );
  const lost = atRisk.filter(
    (one) => choiceOf(one) === one.rival && changed.get(one.rival) !== null && changed.get(one.expected) !== null,
  );
  const earlier = await askAll(earlierSkills, lost);
  const wasLost = ({ source, text, rival }: Suspect): boolean =>
    earlier.get(source)?.answers.get(text) === (changed.get(rival)?.name ?? rival);
  const pairs = byPair(atRisk.filter((one) => !wasLost(one)));

  const findings = pairs.flatMap((suspects): RoutingFinding | [] => {
    const { rival, expected, source } = suspects[0] as Suspect;
    const prompts = suspects.map((one): AnsweredMisroute => ({ ...one, model_route: choiceOf(one) }));
    const severity = judgeMisroutes(prompts);
    if (severity === null) return [];
    const confirmed = prompts.filter(({ model_route }) => model_route === rival);
    const shown = confirmed.length > 0 ? confirmed : prompts.filter(({ model_route }) => model_route !== expected);
    return {
      skill: rival,
      from: expected,
      severity,
      confirmed: confirmed.length > 0,
      prompts: shown.map(({ text }) => maskSecrets(text)),
      unanswered: confirmed.length > 0 ? null : (replies.get(source)?.stopped ?? null),
    };
  });
  return findings.sort((a, b) => a.severity.localeCompare(b.severity));
}
