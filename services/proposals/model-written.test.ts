import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAULTS } from '@/demo/story/faults';
import { useTestDatabase } from '@/testing/database';
import { calling } from '@/testing/scripted-reply';
import { useWorkshop } from '@/testing/workshop';
import { approveProposal } from './decide-proposal';
import { propose } from './propose';

useTestDatabase();
const workshop = useWorkshop();

// Each fixture holds the arguments with which a model answered the product's request for that fault, and nothing else.
test.each(['wrong_query_name', 'missing_paging', 'no_retry'] as const)(
  'a model-written reply fixes %s',
  async (name) => {
    const reply = JSON.parse(readFileSync(new URL(`./fixtures/model-written/${name}.json`, import.meta.url), 'utf8'));
    const place = workshop.openExample(FAULTS[name]);
    workshop.proposer = () => calling('propose_edits', reply);
    const proposal = await propose(place.actor, { run: (await place.run()).id });
    expect(proposal).toMatchObject({ status: 'pending', reason: null, held_out: true });
    await approveProposal(place.actor, proposal.id);
    expect((await place.run()).pass_rate).toBe(1);
  },
);
