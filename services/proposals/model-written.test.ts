import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FAULTS } from '@/demo/story/faults';
import { runBenchmark } from '@/services/running/run-benchmark';
import { inEveryTeam } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { IN_LARGE_RESULT } from '@/testing/planted-faults/in-large-result';
import { IN_REFERENCE } from '@/testing/planted-faults/in-reference';
import { IN_SCRIPT } from '@/testing/planted-faults/in-script';
import { openPlantedFault } from '@/testing/planted-faults/planted-fault';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { teamActor } from '@/testing/stored-captures';
import { useWorkshop } from '@/testing/workshop';
import { approveProposal } from './decide-proposal';
import { propose } from './propose';

useTestDatabase();
const workshop = useWorkshop();

const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`./fixtures/model-written/${name}.json`, import.meta.url), 'utf8'));

// Each fixture holds the arguments with which a model answered the product's request for that fault, and nothing else.
test.each(['wrong_query_name', 'missing_paging', 'no_retry'] as const)(
  'a model-written reply fixes %s',
  async (name) => {
    const reply = fixture(name);
    const place = workshop.openExample(FAULTS[name]);
    workshop.proposer = () => calling('propose_edits', reply);
    const proposal = await propose(place.actor, { run: (await place.run()).id });
    expect(proposal).toMatchObject({ status: 'pending', reason: null, held_out: true });
    await approveProposal(place.actor, proposal.id);
    expect((await place.run()).pass_rate).toBe(1);
  },
);

const PLANTED = { in_reference: IN_REFERENCE, in_script: IN_SCRIPT, in_large_result: IN_LARGE_RESULT };

// Each of these fixtures holds a model's replies in order, its reading included.
describeSandbox('planted faults', () => {
  test.each(Object.keys(PLANTED))('model-written replies fix the fault %s where it lies', async (name) => {
    const replies = fixture(name);
    const place = await openPlantedFault(PLANTED[name], async () => replies.shift());
    onTestFinished(place.close);
    Object.assign(process.env, place.env, { SKILLGAUGE_WORKSPACE: place.root });
    const actor = await inEveryTeam(teamActor());
    const run = () => runBenchmark(actor, { file: join(place.root, place.benchmark), confirm: false });

    const proposal = await propose(actor, { run: (await run()).id });
    expect(proposal).toMatchObject({ status: 'pending', reason: null, held_out: true });
    expect(proposal.files).toContain(PLANTED[name].faulty_file);
    expect(replies).toEqual([]);
    await approveProposal(actor, proposal.id);
    expect((await run()).pass_rate).toBe(1);
  });
});
