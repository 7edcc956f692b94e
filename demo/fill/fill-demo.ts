import { cp, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { CaptureRecord } from '@/core/records/record';
import { OWN_SKILL, SCRIPT_EXAMPLE } from '@/core/workspace/starter-files';
import { CODING_TEAM, sampleSessions } from '@/demo/sessions/sample-sessions';
import type { SampleApi } from '@/demo/shop/server';
import { MODELS, PROVIDER } from '@/demo/story/settings';
import { escalations } from '@/demo/traffic/escalations';
import { generateTraffic } from '@/demo/traffic/generate-traffic';
import { wastefulTraffic } from '@/demo/traffic/wasteful-traffic';
import { storeCaptures } from '@/services/captures/store-captures';
import { runReview } from '@/services/review/start-review';
import { auditServers } from './audit-servers';
import { compareWaysToLoad } from './compare-loading';
import type { DemoFolders } from './demo-folders';
import { hideATool } from './hide-a-tool';
import { storyChapters } from './play-story';
import { setSampleBudgets } from './set-budgets';

const BATCH = 500;

async function storeTraffic(shop: SampleApi, signal: AbortSignal): Promise<void> {
  const batch: CaptureRecord[] = [];
  for (const generate of [generateTraffic, wastefulTraffic]) {
    for await (const record of generate({ skillsFolder: packagePath('skills'), env: shop.env, now: Date.now() })) {
      signal.throwIfAborted();
      if (batch.push(record) === BATCH) await storeCaptures(LOCAL_ACTOR, batch.splice(0));
    }
  }
  await storeCaptures(LOCAL_ACTOR, [...batch, ...escalations(Date.now())]);
}

async function storeSessions(signal: AbortSignal): Promise<void> {
  await storeCaptures(LOCAL_ACTOR, sampleSessions(Date.now()));
  const request = { team: CODING_TEAM, model: `${PROVIDER}/${MODELS.small}` };
  const { status, message } = await runReview(LOCAL_ACTOR, request, { signal });
  if (status !== 'complete') throw new SkillgaugeError('unavailable', `The sample review did not finish. ${message}`);
}

/** Fills an empty workspace and database by running the product. */
export async function fillDemo(
  { workspace, filled }: DemoFolders,
  shop: SampleApi,
  { signal, report }: { signal: AbortSignal; report(progress: string): void },
): Promise<void> {
  await cp(packagePath('skills'), join(workspace, 'skills'), {
    recursive: true,
    filter: (path) => ![SCRIPT_EXAMPLE, OWN_SKILL].includes(basename(path)),
  });
  const chapters = [
    { title: 'Playing a month of traffic for four teams', play: () => storeTraffic(shop, signal) },
    { title: "Importing and reviewing a fifth team's coding sessions", play: () => storeSessions(signal) },
    { title: 'Auditing three connectors', play: () => auditServers(workspace) },
    hideATool(workspace, signal),
    compareWaysToLoad(workspace, signal),
    ...storyChapters(workspace, signal),
    { title: 'Setting budgets and raising alerts', play: setSampleBudgets },
  ];
  for (const [index, { title, play }] of chapters.entries()) {
    report(`${String(index + 1).padStart(2)}/${chapters.length}  ${title}`);
    await play();
  }
  await writeFile(filled, `${new Date().toISOString()}\n`);
}
