import { join } from 'node:path';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { openTools } from '@/adapters/tools/open-tools';
import { benchmarkSchema } from '@/core/benchmarks/benchmark';
import type { CaptureRecord } from '@/core/records/record';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import type { SkillSnapshot } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import type { Toolbox } from '@/core/tools/toolbox';
import type { Stamp } from '@/demo/model/complete';
import type { Random } from '@/demo/random';
import { CATEGORIES, MONTHS, orders, products, returns, shipments, WAREHOUSES } from '@/demo/shop/data';
import { MODELS, PROVIDER } from '@/demo/story/settings';
import { type Variant, variantText } from '@/demo/story/variant';
import { converse } from './converse';
import type { Visit } from './workloads';

/** The tools that a benchmark of these skills would get, with each skill at its variant if it has one. */
export async function openSampleTools(
  folder: string,
  names: string[],
  variants: Variant[],
  env: Record<string, string>,
): Promise<Toolbox> {
  const readSkill = async (name: string): Promise<SkillSnapshot> => {
    const correct = await readSkillFolder(join(folder, name));
    const variant = variants.find(({ skill }) => skill === name);
    return variant ? withSkillText(correct, variantText(correct.text, variant)) : correct;
  };
  const benchmark = benchmarkSchema.parse({
    model: MODELS.medium,
    skills: names.map((path) => ({ path, env: Object.keys(env) })),
    prompts: [{ text: 'Tools are opened for a benchmark, and a benchmark needs a prompt.' }],
  });
  return openTools({ benchmark, skills: await Promise.all(names.map(readSkill)), connectors: {}, env, folder });
}

const VALUES: Record<string, string[]> = {
  sku: products.map(({ sku }) => sku),
  category: CATEGORIES,
  warehouse: WAREHOUSES.map((name) => name.replace(/^./, (first) => first.toUpperCase())),
  order: orders.map(({ id }) => id),
  returned_order: returns.map(({ order_id }) => order_id),
  rma: returns.map(({ id }) => id),
  parcel: shipments.map(({ tracking_number }) => tracking_number),
  month: MONTHS,
};

const TYPO_RATE = 0.04;

/** Fills in a script's `{placeholders}` from the shop's data. Now and then a digit is typed twice, as people do. */
function askQuestions(script: string[], random: Random): string[] {
  return script.map((question) =>
    question.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
      const value = random.pick(VALUES[name] ?? [placeholder]);
      return random.fraction() < TYPO_RATE ? value.replace(/\d$/, '$&$&') : value;
    }),
  );
}

/** Holds one conversation, and records each model call as the gateway would. Only times and ids are made up. */
export async function* playVisit(visit: Visit, toolbox: Toolbox, random: Random): AsyncGenerator<CaptureRecord> {
  const { team, project, system_prompt, reminder, scripts } = visit.workload;
  const [model] = random.weighted(Object.entries(visit.setup.models), ([, share]) => share);
  const agent = { model, system_prompt, reminder, toolbox, max_tokens: visit.setup.max_tokens };
  const session = `sample-${random.hex(12)}`;
  let clock = visit.time;
  const stamp = (): Stamp => ({ id: random.hex(24), time: clock });

  for await (const call of converse(agent, askQuestions(random.pick(scripts), random), stamp)) {
    const { request, response } = call;
    const written = response.status === 200 ? response.body.usage.completion_tokens : 0;
    const duration_ms = random.between(250, 900) + written * 12;
    const tool_calls = call.tool_calls.map((toolCall) => ({
      ...toolCall,
      duration_ms: toolCall.name === HTTP_REQUEST ? random.between(40, 400) : random.between(1, 5),
    }));
    yield {
      id: `${session}-${clock}`,
      timestamp: new Date(clock).toISOString(),
      duration_ms,
      team,
      project,
      session,
      provider: PROVIDER,
      model,
      dialect: 'openai-chat',
      request,
      response,
      tool_calls,
    };
    // With no tool to wait for, the wait is for the user's next question.
    clock += duration_ms + (tool_calls[0]?.duration_ms ?? random.between(8_000, 60_000));
  }
}
