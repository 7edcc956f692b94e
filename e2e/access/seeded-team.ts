import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey } from '@/services/access/keys';
import { raise } from '@/services/alerts/raise-alerts';
import { previewPrompt } from '@/services/benchmarks/from-captures/add-to-benchmark';
import { setBudget } from '@/services/budgets/budgets';
import { queueDraft } from '@/services/drafts/start-draft';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { queueLoop } from '@/services/loops/queue-loop';
import { invite } from '@/services/people/invitations';
import { setPrice } from '@/services/prices/change-price';
import { currentVersion } from '@/services/proposals/checkout';
import { insertProposal } from '@/services/proposals/create-proposal';
import { writtenEdit } from '@/services/proposals/revise-proposal';
import { queueReview } from '@/services/review/start-review';
import { runBenchmark } from '@/services/running/run-benchmark';
import { queueRun } from '@/services/runs/queue-run';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { signedInPerson } from '@/testing/people';
import { storedIds, teamActor } from '@/testing/stored-captures';

const unique = (): string => `u${randomUUID().slice(0, 8)}`;

/**
 * A team that owns the folder of its name, and has one of everything, all with `marker` in it. Its functions make a new
 * thing each, for calls that use one up. The return type is left to inference, being that whole list.
 */
export async function seedTeam(name: string, marker: string) {
  const actor = teamActor('member', name);
  const [skill, session, file] = [`${name}-guide`, `${name}-session`, `${name}/benchmark.yaml`];
  const skillFile = join(workspaceRoot(), name, 'SKILL.md');
  const text = `---\nname: ${skill}\ndescription: About ${marker}.\n---\nSay ${marker}.\n`;
  const prompts = [{ text: `A question on ${marker}`, asserts: [{ type: 'response_contains', value: marker }] }];
  mkdirSync(join(workspaceRoot(), name));
  writeFileSync(skillFile, text);
  const benchmark = { project: marker, model: 'mock/small', skills: [{ path: 'SKILL.md' }], prompts };
  writeFileSync(join(workspaceRoot(), file), JSON.stringify(benchmark));

  const run = async () => runBenchmark(actor, { file: join(workspaceRoot(), file) });
  const [first, second] = [await run(), await run()];
  // Both teams send the same long text, again and again, which is what makes a shared block.
  const shared = { role: 'system', content: 'Be helpful. '.repeat(200) };
  const asked = [shared, user(`Another question on ${marker}`), callsTool('1', 'read_skill', { name: skill })];
  const history = [...asked, toolResult('1', text), callsTool('2', marker), toolResult('2', `Error: no ${marker}`)];
  const labels = { session, project: marker, user: marker, provider: 'mock', timestamp: new Date().toISOString() };
  const failed = {
    tool_calls: [
      { name: 'read_skill', arguments: { name: skill }, result: text },
      { name: marker, error: marker },
    ],
    file_changes: { files: [{ path: 'out.txt', change: 'added' as const, size: 1, after: marker }], omitted: 0 },
  };
  const traffic = () =>
    storedIds(actor, [
      chatRecord({ ...labels, ...failed, id: unique(), history, reply: assistant(marker) }),
      chatRecord({ ...labels, id: unique(), history, replyModel: `model-${marker}` }),
    ]);
  const [capture = ''] = await traffic();
  const failure = (await listFailureGroups(actor, { traffic: 'real' }))[0]?.id ?? '';
  const ids = {
    capture,
    failure,
    run: second.id,
    benchmark: second.benchmark_id ?? '',
    version: first.skills[0]?.version_id ?? '',
  };
  const secrets = [marker, name, skill, session, first.id, ...Object.values(ids)];
  const secret = ({ id }: { id: string }): string => {
    secrets.push(id);
    return id;
  };
  const ofRun = { team: name, skill, run_id: second.id };
  const reviewRequest = { team: name, model: 'mock/small' };

  const team = {
    ...ids,
    ...{ name, marker, secrets, skill, session, file, unique, traffic },
    /** A live tail's place just now, at which no transaction had committed: every team's captures come after it. */
    arrivals: () => ({ since: `${Date.now()}_3:3:` }),
    runs: { baseline: first.id, candidate: second.id },
    queuedRun: async () => secret(await queueRun(actor, { benchmark: file })),
    draftRequest: { ...reviewRequest, skill },
    draft: async () => secret(await queueDraft(actor, { ...reviewRequest, skill })),
    reviewRequest,
    review: async () => secret(await queueReview(actor, reviewRequest)),
    key: async () => secret(await createKey(LOCAL_ACTOR, { team: name, name: marker })),
    person: async () => secret(await signedInPerson({ roles: { [name]: 'viewer' } })),
    async personalKey() {
      const { email } = await signedInPerson({ roles: { [name]: 'member' } });
      return secret(await createKey(LOCAL_ACTOR, { team: name, role: 'ingest', user: email }));
    },
    newcomer: () => ({ email: `${unique()}@example.com`, teams: [{ team: name, role: 'viewer' as const }] }),
    invitation: async () =>
      secret(await invite(LOCAL_ACTOR, { ...team.newcomer(), email: `${unique()}@${marker}.example` })),
    budget: async () => (await setBudget(LOCAL_ACTOR, { team: name, monthly_usd: 5 })).team,
    price: () => setPrice(LOCAL_ACTOR, 'a-model', { input: 1, output: 2 }).then(() => 'a-model'),
    async alert() {
      const subject = unique();
      await raise([{ team: name, kind: 'bloat', subject, title: marker, text: marker, path: '/' }]);
      return secret((await pg()`select id from alerts where subject = ${subject}`)[0] as { id: string });
    },
    async loop() {
      const id = secret(await queueLoop(actor, { benchmark: file }));
      await pg()`update loops set state = 'failed' where id = ${id}`;
      return id;
    },
    async proposal(status: 'pending' | 'preparing' | 'stale' = 'pending') {
      const base = await currentVersion(actor, ofRun);
      const tested = await requireRunRow(actor, ofRun.run_id);
      const site = { run: tested, benchmark: (await loadSpec(tested)).benchmark };
      const edit = await writtenEdit(actor, site, base, new Map([['SKILL.md', `${base.text}Mind ${unique()}.\n`]]));
      const about = { origin: 'edited', objective: 'score', model: '', proposer_model: '', rationale: marker } as const;
      const row = await insertProposal(LOCAL_ACTOR, { ...ofRun, ...edit, ...about, status });
      if (status === 'stale') writeFileSync(skillFile, base.text.replace('About', `About ${unique()}`));
      return secret(row);
    },
    async edit(): Promise<unknown[]> {
      const id = await team.proposal();
      return [
        id,
        {
          text: `${readFileSync(skillFile, 'utf8')}More.\n`,
          base_version: (await currentVersion(actor, ofRun)).version,
        },
      ];
    },
    async addition() {
      const choices = { path: `${name}/${unique()}.yaml` };
      return [capture, choices, (await previewPrompt(actor, capture, choices)).added];
    },
    report: () => ({
      ...{ source_id: randomUUID(), source_group_id: randomUUID(), name: unique(), team: name, path: 'sent.yaml' },
      ...{ purpose: 'benchmark', model: 'small', skills: [], plan: [], planned_trials: 1 },
      ...{ pass_score: 80, min_pass_rate: 1, status: 'incomplete' },
    }),
  };
  for (const make of [
    team.key,
    team.person,
    team.invitation,
    team.budget,
    team.alert,
    team.loop,
    team.proposal,
    team.review,
    team.draft,
  ])
    await make();
  return team;
}

export type SeededTeam = Awaited<ReturnType<typeof seedTeam>>;
