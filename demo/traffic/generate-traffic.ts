import type { CaptureRecord } from '@/core/records/record';
import type { Toolbox } from '@/core/tools/toolbox';
import { seededRandom } from '@/demo/random';
import type { SampleApi } from '@/demo/shop/server';
import { openSampleTools, playVisit } from './play-visit';
import { scheduleVisits } from './workloads';

export interface TrafficOptions {
  /** The folder of the correct example skills. */
  skillsFolder: string;
  env: SampleApi['env'];
  /** Milliseconds since 1970. */
  now: number;
  seed?: number;
}

/** A month of sample traffic, a conversation at a time. The same options give the same records. */
export async function* generateTraffic(options: TrafficOptions): AsyncGenerator<CaptureRecord> {
  const random = seededRandom(options.seed ?? 1);
  const toolboxes = new Map<string, Toolbox>();
  try {
    for (const visit of scheduleVisits(options.now, random)) {
      const { skills } = visit.workload;
      const { variants, api_key = options.env.SHOP_API_KEY } = visit.setup;
      const env = { ...options.env, SHOP_API_KEY: api_key };
      const key = JSON.stringify([skills, variants.map(({ note }) => note), env]);
      const toolbox = toolboxes.get(key) ?? (await openSampleTools(options.skillsFolder, skills, variants, env));
      toolboxes.set(key, toolbox);
      yield* playVisit(visit, toolbox, random);
    }
  } finally {
    await Promise.all([...toolboxes.values()].map((toolbox) => toolbox.close()));
  }
}
