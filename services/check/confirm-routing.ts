import type { Actor } from '@/core/access/actor';
import { type AnsweredMisroute, judgeMisroutes } from '@/core/check/misroutes';
import { messageOf } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { maskSecrets } from '@/core/secrets/mask';
import type { CheckBudget } from './check-budget';
import type { RoutingPrediction } from './predict-routing';

/** Each call lists every skill, so only a few prompts of each pair of skills are put to the model. */
const ASKED_PER_PAIR = 3;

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

interface Answers {
  answers: Map<string, string | null>;
  /** Why some prompts have none. */
  stopped: string | null;
}

/** The prompts are of one benchmark, whose model is asked. */
async function ask(
  actor: Actor,
  { skills }: RoutingPrediction,
  suspects: Suspect[],
  budget: CheckBudget,
  signal: AbortSignal,
): Promise<Answers> {
  const { source } = suspects[0] as Suspect;
  if (budget.refusal) return { answers: new Map(), stopped: budget.refusal };
  try {
    // First, so that a missing key starts no database.
    (await import('@/services/runs/open-model')).openModel(source.benchmark.model, source.benchmark);
    await (await import('@/services/database')).startDatabase();
    const team = await (await import('@/services/benchmarks/owned-benchmark')).teamOfBenchmark(actor, source.path);
    const { askModel } = await import('@/services/routing/check-benchmark');
    const benchmark = { ...source.benchmark, max_cost_usd: budget.capFor(source.benchmark.max_cost_usd) };
    const texts = suspects.map(({ text }) => text);
    const questions = { benchmark, skills, team, texts, signal, tools: [], progress: null };
    const { answers, confirmation } = await askModel(actor, questions);
    budget.add(confirmation);
    return { answers, stopped: confirmation.stopped };
  } catch (error) {
    return { answers: new Map(), stopped: messageOf(error) };
  }
}

/** Asks a model, with every sibling listed, about the prompts that are predicted to be at risk. Errors come first. */
export async function confirmRouting(
  actor: Actor,
  prediction: RoutingPrediction,
  budget: CheckBudget,
  signal: AbortSignal,
): Promise<RoutingFinding[]> {
  const takenFirst = prediction.misroutes.toSorted((a, b) => Number(b.is_taken) - Number(a.is_taken));
  const pairs = [...groupBy(takenFirst, ({ rival, expected }) => JSON.stringify([rival, expected])).values()];
  const asked = pairs.flatMap((suspects) => suspects.slice(0, ASKED_PER_PAIR));
  const replies = new Map<Suspect['source'], Answers>();
  for (const [source, suspects] of groupBy(asked, (suspect) => suspect.source))
    replies.set(source, await ask(actor, prediction, suspects, budget, signal));

  const findings = pairs.flatMap((suspects): RoutingFinding | [] => {
    const { rival, expected, source } = suspects[0] as Suspect;
    const prompts = suspects.map(
      (one): AnsweredMisroute => ({ ...one, model_route: replies.get(one.source)?.answers.get(one.text) }),
    );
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
