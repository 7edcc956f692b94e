import type { Actor } from '@/core/access/actor';
import { mean, sum } from '@/core/arithmetic';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { isOpenAiReasoner } from '@/core/models/model-name';
import { checkRouting } from '@/core/routing/check-routing';
import type { Estimate } from '@/core/runs/estimate';
import { readSkillTool } from '@/core/tools/read-skill';
import { skillListing } from '@/core/tools/skill-listing';
import { authorize } from '@/services/authorize';
import { estimateCalls } from '@/services/runs/estimate-cost';
import { readSubject } from './benchmark-scope';
import { closeCallsOf } from './check-benchmark';
import { benchmarkFile } from './queue-check';
import { viewScope } from './view-routing';

/** Guesses: a tool's parameters, which only its connector knows, and a reply that makes one call. */
const TOKENS = { parameters: 100, reply: 50, reasoning: 400 };

/** For a check that asks the model: one call for each close call. */
export async function estimateCheck(actor: Actor, benchmarkId: string): Promise<Estimate> {
  const { file, team } = await benchmarkFile(actor, benchmarkId);
  authorize(actor, 'change', team);
  const { benchmark, skills } = await readSubject(actor, team, file);
  const { candidates, probes } = await viewScope(actor, { benchmark: benchmarkId });
  const texts = closeCallsOf(checkRouting(candidates, probes, {}));
  const tools = candidates.filter(({ kind }) => kind === 'tool');
  const input =
    textTokens(skillListing(skills, []) + JSON.stringify(readSkillTool(skills).tools)) +
    sum(tools.map(({ name, description }) => textTokens(name + description) + TOKENS.parameters)) +
    (mean(texts.map(textTokens)) ?? 0);
  const { model, reasoning_effort, max_output_tokens = Number.POSITIVE_INFINITY } = benchmark;
  const output = TOKENS.reply + (reasoning_effort || isOpenAiReasoner(model) ? TOKENS.reasoning : 0);
  const tokens = { input_tokens: Math.ceil(input), output_tokens: Math.min(output, max_output_tokens) };
  return {
    parts: [await estimateCalls(model, model, texts.length, tokens)],
    notes: [`This takes each reply to be ${tokens.output_tokens} tokens long.`],
    cap_usd: benchmark.max_cost_usd ?? null,
    spent_usd: 0,
  };
}
