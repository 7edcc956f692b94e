import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import type { Toolbox } from '@/core/tools/toolbox';
import { seededRandom } from '@/demo/random';
import { products, WAREHOUSES } from '@/demo/shop/data';
import { FAULTS } from '@/demo/story/faults';
import { MODELS } from '@/demo/story/settings';
import type { TrafficOptions } from './generate-traffic';
import { openSampleTools, playVisit } from './play-visit';
import { sampleServerTools } from './sample-servers';
import type { Workload } from './workloads';

const DAYS = 29;
const HANDBOOK = { days: 9, length: 73_000 };

const REMINDER = `<tone_of_voice>
Greet the customer by name if it is known, and thank them for their patience. Keep sentences short and avoid jargon.
Never promise a delivery date, a refund or a replacement that the records do not show. Quote order numbers in full.
If the customer is upset, acknowledge that once and move on to what can be done. Do not blame a carrier or a colleague.
Give amounts with their currency and dates with the month spelt out. Never read out card numbers or addresses.
When a record is missing, say so plainly and offer to pass the case on. Do not guess at what a record might have said.
Suggest another product only when asked. Close by asking whether there is anything else, and leave out any signature.
</tone_of_voice>`;

const WORKLOAD: Workload = {
  team: 'support',
  project: 'phone-desk',
  system_prompt: 'You help staff who have a customer on the phone. Load a skill with `read_skill` before you act.',
  reminder: REMINDER,
  skills: ['order-lookup'],
  weekday: 1,
  weekend: 1,
  scripts: [['What is the status of order {order}?', 'And how was it paid?', 'What was its total?']],
  setup: { models: { [MODELS.medium]: 1 }, variants: [FAULTS.over_fetching] },
  episodes: [],
};

function handbook(): string {
  let text = '# Warehouse packing handbook\n';
  for (let rule = 0; text.length < HANDBOOK.length; rule++) {
    const [sku, warehouse] = [products[rule % products.length]?.sku, WAREHOUSES[rule % WAREHOUSES.length]];
    text += `Rule ${rule + 1}. In ${warehouse}, pack ${sku} in a size ${1 + (rule % 7)} box and leave it at bay ${rule % 23}.\n`;
  }
  return text;
}

/** Adds two servers that nothing calls, and indents each JSON result as a debugging client would. */
function wastefully(toolbox: Toolbox): Toolbox {
  const idle = ['wiki', 'calendar'].flatMap(sampleServerTools);
  const forTrial: Toolbox['forTrial'] = () => {
    const trial = toolbox.forTrial();
    const call: typeof trial.call = async (name, args) => {
      const outcome = await trial.call(name, args);
      return {
        ...outcome,
        result: outcome.result.replace(/^\{.*\}$/m, (json) => JSON.stringify(JSON.parse(json), null, 4)),
      };
    };
    return { ...trial, call, tools: [...trial.tools, ...idle] };
  };
  return { ...toolbox, forTrial };
}

/** An agent with the habits that the context audit finds: idle servers, a reminder on every turn, a stray handbook. */
export async function* wastefulTraffic({ skillsFolder, env, now }: TrafficOptions): AsyncGenerator<CaptureRecord> {
  const random = seededRandom(7);
  const { skills, setup } = WORKLOAD;
  const toolbox = wastefully(await openSampleTools(skillsFolder, skills, setup.variants, env));
  const bloated = { ...WORKLOAD, system_prompt: `${WORKLOAD.system_prompt}\n\n${handbook()}` };
  try {
    for (let daysAgo = DAYS; daysAgo > 0; daysAgo--) {
      const time = now - (now % DAY_MS) - daysAgo * DAY_MS + random.between(DAY_MS / 3, (2 * DAY_MS) / 3);
      yield* playVisit({ workload: daysAgo <= HANDBOOK.days ? bloated : WORKLOAD, setup, time }, toolbox, random);
    }
  } finally {
    await toolbox.close();
  }
}
