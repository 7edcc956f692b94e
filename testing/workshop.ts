import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import type { Actor } from '@/core/access/actor';
import { sendJson } from '@/demo/loopback';
import { complete } from '@/demo/model/complete';
import { type SampleApi, startSampleApi } from '@/demo/shop/server';
import { sampleSettings } from '@/demo/story/settings';
import { type Variant, variantText } from '@/demo/story/variant';
import { runBenchmark } from '@/services/running/run-benchmark';
import { forgetWorkspace } from './database';
import { calling, type Said, sendSaid } from './scripted-reply';
import { tempFolder } from './temp-folder';
import { startUpstream, type Upstream } from './upstream';

export interface ChatRequest {
  messages: { role: string; content: string | null }[];
  tools?: { function: { name: string } }[];
}

export function edits(...pairs: [find: string, replace: string][]): Said {
  const list = pairs.map(([find, replace]) => ({ find, replace }));
  return calling('propose_edits', { rationale: 'A scripted edit.', edits: list });
}

/** The sample shop, and a model that is the simulated one in any role for which a test has no script. */
export function useWorkshop() {
  let model: Upstream;
  let shop: SampleApi;
  let teams = 0;
  const workshop = {
    proposer: null as ((request: ChatRequest) => Said | Promise<Said>) | null,
    agent: null as ((request: ChatRequest) => Said) | null,
    proposer_requests: [] as ChatRequest[],
    agent_requests: [] as ChatRequest[],

    /** A workspace of its own, with a team of its own, which this process then works in. */
    open(files: Record<string, string>, skillPath: string, benchmarkPath: string) {
      const team = `team-${++teams}`;
      const settings = `${sampleSettings(`${model.url}/v1`)}teams: { ${team}: { paths: [.] } }\n`;
      const root = tempFolder({ ...files, 'skillgauge.yaml': settings });
      process.env.SKILLGAUGE_WORKSPACE = root;
      const actor: Actor = { kind: 'user', name: 'reviewer', team, admin: false, roles: { [team]: 'member' } };
      const file = join(root, skillPath);
      return {
        root,
        actor,
        file,
        env: shop.env,
        read: () => readFileSync(file, 'utf8'),
        write: (text: string) => writeFileSync(file, text),
        run: () => runBenchmark(actor, { file: join(root, benchmarkPath), confirm: false }),
      };
    },

    /** The example skills, one of them with a fault. */
    openExample(fault: Variant) {
      const place = workshop.open({}, `skills/${fault.skill}/SKILL.md`, `skills/${fault.skill}/benchmark.yaml`);
      cpSync(packagePath('skills'), join(place.root, 'skills'), { recursive: true });
      place.write(variantText(place.read(), fault));
      return place;
    },
  };

  beforeAll(async () => {
    [model, shop] = await Promise.all([startUpstream(), startSampleApi()]);
    Object.assign(process.env, shop.env);
    model.answer = async (incoming, response) => {
      const request = (await json(incoming)) as ChatRequest;
      const role = request.tools?.[0]?.function.name === 'propose_edits' ? 'proposer' : 'agent';
      workshop[`${role}_requests`].push(request);
      const reply = await workshop[role]?.(request);
      const prompt_tokens = Math.ceil(JSON.stringify(request).length / 4);
      const billing = { model: 'simulated-medium', prompt_tokens, completion_tokens: 10 };
      if (reply !== undefined) return sendSaid(response, reply, request.messages.length, billing);
      const { status, body } = complete(request, { id: crypto.randomUUID(), time: Date.now() });
      sendJson(response, status, body);
    };
  });
  beforeEach(async () => {
    await forgetWorkspace();
    Object.assign(workshop, { proposer: null, agent: null, proposer_requests: [], agent_requests: [] });
  });
  afterAll(() => Promise.all([model.close(), shop.close()]));
  return workshop;
}
