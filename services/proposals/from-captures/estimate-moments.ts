import type { Actor } from '@/core/access/actor';
import { mean, sum } from '@/core/arithmetic';
import { messagesOf } from '@/core/benchmarks/conversation';
import { fileMark, type MomentBenchmark, type MomentPrompt } from '@/core/benchmarks/from-captures/moment-benchmark';
import { FEWEST_ROUNDS } from '@/core/comparisons/flip-rule';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { jsonText } from '@/core/dialects/parts';
import { plural } from '@/core/format/number';
import { type CostPart, capNeeded, type Estimate } from '@/core/runs/estimate';
import { scriptsOf } from '@/core/runs/next-step-agent';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { textOf } from '@/core/skills/skill-file';
import { estimateCalls, estimateTrials } from '@/services/runs/estimate-cost';
import { findOwnBenchmarks } from './own-benchmark';

/** What a request holds beside the moment, and the usual size of its reply. */
const TOKENS = { agent: { fixed: 700, reply: 250 }, judge: { fixed: 450, reply: 120 } };
/** In dollars: the least cap that is offered, and what is added for a benchmark that has never been run. */
const CAP = { least: 0.25, unknown: 5 };

interface MomentWork {
  team: string;
  benchmark: MomentBenchmark;
  skill: SkillSnapshot | SkillVersion;
  /** What the proposer costs; null where the edit is written already. */
  writing: CostPart | null;
  /** The current version has taken its steps. */
  has_baseline?: boolean;
}

function sizesOf(prompt: MomentPrompt, { benchmark, skill }: MomentWork): Record<keyof typeof TOKENS, number> {
  const message = messagesOf(prompt).join('\n');
  const files = skill.files.flatMap(({ path, content }) => (message.includes(fileMark(path)) ? textOf(content) : []));
  const { step } = prompt.recorded;
  return {
    agent: textTokens([benchmark.system_prompt, message, ...files, jsonText(prompt.mocks)].join('\n')),
    judge: textTokens(jsonText([message, prompt.asserts, step && scriptsOf(step, skill)])),
  };
}

async function ownBenchmarkParts(actor: Actor, { team, benchmark, skill }: MomentWork): Promise<CostPart[]> {
  const all = benchmark.moments.own_benchmark ? await findOwnBenchmarks(actor, team, skill.name) : [];
  const parts: CostPart[] = [];
  for (const [index, { run, fresh, benchmark: own }] of all.entries()) {
    const isCurrent = !fresh && run?.skills.some(({ version_id }) => 'id' in skill && version_id === skill.id);
    const which = `The skill's own benchmark${all.length > 1 ? ` ${index + 1} of ${all.length}` : ''}`;
    const labels = [...(isCurrent ? [] : [`${which}, as it is`]), `${which}, with the edit`];
    const planned = labels.map((label) => ({ label, benchmark: own, like: run?.id }));
    parts.push(...(await estimateTrials(actor, run?.benchmark_id ?? null, planned)));
  }
  return parts;
}

/** The workspace may well have the skill and its benchmark, but as another team's. */
function withoutBenchmark({ team, skill }: MomentWork): string {
  if ('id' in skill && !skill.seen_in_traffic) return 'The skill has no benchmark to check the edit on.';
  return `The team "${team}" knows this skill only from traffic, so no benchmark checks the edit. Add its folder to that team to change this.`;
}

/** For an edit that fixes every failing moment, by the size of the requests. The cap to offer is twice that. */
export async function estimateMoments(actor: Actor, work: MomentWork): Promise<Estimate> {
  const { benchmark, writing, has_baseline } = work;
  const { prompts, model, trials, moments } = benchmark;
  const failing = prompts.filter(({ recorded }) => recorded.mistake);
  const heldOut = failing.filter(({ split }) => split === 'test');
  const confirmed = !moments.confirm ? 0 : heldOut.length || failing.length;
  const steps = sum([(has_baseline ? 1 : 2) * trials * prompts.length, 2 * FEWEST_ROUNDS * confirmed]);
  const sizes = prompts.map((prompt) => sizesOf(prompt, work));
  const callsOf = (label: string, role: keyof typeof TOKENS): Promise<CostPart> => {
    const input_tokens = TOKENS[role].fixed + Math.round(mean(sizes.map((size) => size[role])) ?? 0);
    return estimateCalls(label, model, steps, { input_tokens, output_tokens: TOKENS[role].reply });
  };
  const own = await ownBenchmarkParts(actor, work);
  const parts = [
    ...(writing ? [writing] : []),
    await callsOf(`Next steps, by ${model}`, 'agent'),
    await callsOf('Judging them', 'judge'),
    ...own,
  ];
  const passing = prompts.length - failing.length;
  const notes = [
    `It is tested on ${plural(failing.length, 'failing moment')} and ${passing} that went well, ${plural(trials, 'time')} each.`,
    heldOut.length > 0
      ? `${plural(heldOut.length, 'failing moment is', 'failing moments are')} kept from the proposer.`
      : 'The failing moments are all of one session, so none can be kept from the proposer.',
    ...(own.length === 0 && moments.own_benchmark ? [withoutBenchmark(work)] : []),
  ];
  const unknown = parts.some(({ tokens }) => tokens === null) ? CAP.unknown : 0;
  const cap_usd = Math.ceil(100 * Math.max(CAP.least, 2 * capNeeded(parts) + unknown)) / 100;
  return { parts, notes, cap_usd, spent_usd: 0 };
}
