import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { snapshotOf } from '@/core/skills/snapshot';
import { pg } from '@/db/client';
import { listAudit } from '@/services/audit/list-audit';
import { getSkill } from '@/services/skills/get-skill';
import { recordSkillVersion } from '@/services/skills/record-version';
import { restoreVersion } from '@/services/skills/restore-version';
import { useTestDatabase } from '@/testing/database';
import { tempFolder } from '@/testing/temp-folder';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { edits, useWorkshop } from '@/testing/workshop';
import { approveProposal, planApproval, rejectProposal } from './decide-proposal';
import { getProposal, getProposalWithChanges } from './get-proposal';
import { listProposals } from './list-proposals';
import { prepareProposal } from './prepare-proposal';
import { propose } from './propose';
import { draftOf, editProposal, rebaseProposal } from './revise-proposal';

useTestDatabase();
const workshop = useWorkshop();

const FIXED = TINY_SKILL.replace('English', 'the language asked for');
const CONFLICT = { code: 'conflict' };

async function pending(skill = TINY_SKILL) {
  const place = openTiny(workshop, {}, skill);
  const run = await place.run();
  return { ...place, run_id: run.id, id: (await propose(place.actor, { run: run.id })).id };
}

test('approval writes the file as it was saved, makes the next version, and records who and when', async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const { actor, id, file, read } = await pending(saved(TINY_SKILL));
  chmodSync(file, 0o640);
  expect(await approveProposal(actor, id)).toMatchObject({
    status: 'approved',
    approved_version: 2,
    written_path: 'greeter/SKILL.md',
    decided_by: 'reviewer',
    decided_at: expect.any(String),
  });
  expect(read()).toBe(saved(FIXED));
  expect(statSync(file).mode & 0o777).toBe(0o640);
  expect(readdirSync(dirname(file))).toEqual(['SKILL.md']);
  expect((await getSkill(actor, 'greeter')).version).toBe(2);
  await expect(approveProposal(actor, id)).rejects.toMatchObject(CONFLICT);
  await expect(rejectProposal(actor, id)).rejects.toMatchObject(CONFLICT);
  expect((await listAudit(LOCAL_ACTOR, { q: id })).items).toMatchObject([
    { action: 'proposal.approve', actor: 'reviewer', team: actor.team, target: 'greeter', detail: { version: 2 } },
  ]);
});

test('an approval or a restore that cannot be recorded changes neither the file nor the version', async () => {
  const { actor, id, read } = await pending();
  const unrecorded = async (work: (actor: Actor) => Promise<unknown>) =>
    expect(work({ ...actor, name: 'unrecorded' })).rejects.toThrow('audit_entries');
  await pg()`alter table audit_entries add check (actor <> 'unrecorded')`;
  await unrecorded((who) => approveProposal(who, id));
  expect([read(), (await getSkill(actor, 'greeter')).version]).toEqual([TINY_SKILL, 1]);
  await approveProposal(actor, id);
  await unrecorded((who) => restoreVersion(who, { name: 'greeter', version: 1 }));
  expect([read(), (await getSkill(actor, 'greeter')).version]).toEqual([FIXED, 2]);
});

test("a viewer sees no key of a proposal's skill, and approval keeps the key in the file", async () => {
  const key = 'sk-proj-Zq81LmW4xT7vB2nK9dHs5RfY';
  const { actor, id, read } = await pending(`${TINY_SKILL}Sign with ${key}\n`);
  const shown = await getProposalWithChanges({ ...actor, roles: { [actor.team]: 'viewer' } }, id);
  expect(shown.proposal.diff).toContain('Sign with [REDACTED]');
  expect(JSON.stringify(shown)).not.toContain('LmW4');
  expect((await getProposal(actor, id)).diff).toContain(key);
  await approveProposal(actor, id);
  expect(read()).toBe(`${FIXED}Sign with ${key}\n`);
});

test('a rejection is in the audit log, and its reason is not', async () => {
  const { actor, id } = await pending();
  await rejectProposal(actor, id, 'It quotes a customer');
  const { items } = await listAudit(LOCAL_ACTOR, { q: id });
  expect(items.map(({ action, detail }) => [action, detail])).toEqual([
    ['proposal.reject', { proposal: id, base_version: 1 }],
  ]);
});

test('of simultaneous approvals one wins, and the other proposal is stale', async () => {
  const { actor, id, run_id, read } = await pending();
  workshop.proposer = () => edits(['', 'Use the language asked for.']);
  const other = await propose(actor, { run: run_id });
  const outcomes = await Promise.allSettled(
    Array.from({ length: 12 }, (_, turn) => approveProposal(actor, turn % 2 ? id : other.id)),
  );
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect((await listProposals(actor)).items.map(({ status }) => status).sort()).toEqual(['approved', 'stale']);
  expect(read().match(/asked for/g)).toHaveLength(1);
});

test('an edit on disk that no run has seen is kept, and the proposal can be rebased onto it', async () => {
  const { actor, id, read, write } = await pending();
  write(`${TINY_SKILL}Be brief.\n`);
  await expect(approveProposal(actor, id)).rejects.toThrow(/stale/);
  expect(read()).toBe(`${TINY_SKILL}Be brief.\n`);
  expect((await getProposal(actor, id)).status).toBe('stale');

  const rebased = await rebaseProposal(actor, id);
  await prepareProposal(actor, rebased.id);
  expect(await approveProposal(actor, rebased.id)).toMatchObject({
    base_version: 2,
    approved_version: 3,
    parent_id: id,
  });
  expect(read()).toBe(`${FIXED}Be brief.\n`);
  expect((await getProposal(actor, id)).status).toBe('discarded');
  expect(workshop.proposer_requests).toHaveLength(1);
});

test('an edit on disk shows before anyone acts, to a viewer too, and undoing it brings the proposal back', async () => {
  const { actor, id, write } = await pending();
  const viewer = { ...actor, roles: { [actor.team]: 'viewer' as const } };
  write(`${TINY_SKILL}Be brief.\n`);
  expect((await listProposals(viewer, { status: 'stale' })).items).toMatchObject([{ id }]);
  write(TINY_SKILL);
  expect((await approveProposal(actor, id)).status).toBe('approved');
});

test('approving an edit makes another proposal of the same edit stale', async () => {
  const { actor, id, run_id } = await pending();
  const twin = await propose(actor, { run: run_id });
  await approveProposal(actor, id);
  await expect(approveProposal(actor, twin.id)).rejects.toThrow(/stale/);
});

test('a fix asked of an older run is written for the skill as it is now', async () => {
  const place = openTiny(workshop);
  const run = await place.run();
  place.write(`${TINY_SKILL}Be brief.\n`);
  const proposal = await propose(place.actor, { run: run.id });
  expect(proposal).toMatchObject({ status: 'pending', base_version: 2 });
  await approveProposal(place.actor, proposal.id);
  expect(place.read()).toBe(`${FIXED}Be brief.\n`);
});

test('a rebase says so when the same line has changed', async () => {
  const { actor, id, write } = await pending();
  write(TINY_SKILL.replace('English', 'Welsh'));
  await expect(rebaseProposal(actor, id)).rejects.toThrow(/conflicts with v2/);
  expect(await draftOf(actor, id)).toMatchObject({ conflicts: 1, base_version: 2 });
});

test("a reviewer's own text is checked and tested before it can be approved", async () => {
  const { actor, id, read } = await pending();
  const draft = await draftOf(actor, id);
  expect(draft.text).toBe(FIXED);
  await expect(editProposal(actor, id, { ...draft, text: 'No frontmatter' })).rejects.toThrow(/frontmatter/);

  const worse = await editProposal(actor, id, { ...draft, text: `${TINY_SKILL}Smile.\n` });
  await expect(approveProposal(actor, worse.id)).rejects.toMatchObject(CONFLICT);
  await prepareProposal(actor, worse.id);
  expect((await getProposal(actor, worse.id)).status).toBe('discarded');

  const better = await editProposal(actor, id, { ...draft, text: `${FIXED}Smile.\n`.replaceAll('\n', '\r\n') });
  await prepareProposal(actor, better.id);
  await approveProposal(actor, better.id);
  expect(read()).toBe(`${FIXED}Smile.\n`);
});

test('a patch that was applied by hand can still be approved', async () => {
  const { actor, id, write } = await pending();
  write(FIXED);
  expect((await getProposal(actor, id)).status).toBe('pending');
  expect(await approveProposal(actor, id)).toMatchObject({ status: 'approved', approved_version: 2 });
});

test('without a checkout it makes the version and writes nothing', async () => {
  const { actor, id, root } = await pending();
  expect(await planApproval(actor, id)).toEqual({ paths: ['greeter/SKILL.md'], applied: false, branch: null });
  rmSync(root, { recursive: true });
  expect(await planApproval(actor, id)).toBeNull();
  expect(await approveProposal(actor, id)).toMatchObject({ approved_version: 2, written_path: null });
  expect(existsSync(root)).toBe(false);
});

test('it neither brings back a deleted SKILL.md nor follows a link out of the folder', async () => {
  const { actor, id, file } = await pending();
  rmSync(file);
  await expect(approveProposal(actor, id)).rejects.toThrow(/moved or deleted/);
  const outside = join(tempFolder({ 'notes.md': TINY_SKILL }), 'notes.md');
  symlinkSync(outside, file);
  await expect(approveProposal(actor, id)).rejects.toThrow(/outside its folder/);
  expect(readFileSync(outside, 'utf8')).toBe(TINY_SKILL);
});

test('only members of its team decide', async () => {
  const { actor, id, run_id } = await pending();
  const viewer = { ...actor, roles: { [actor.team]: 'viewer' as const } };
  const stranger = { ...actor, team: 'other', roles: { other: 'member' as const } };
  expect((await getProposal(viewer, id)).status).toBe('pending');
  for (const act of [approveProposal, rejectProposal, rebaseProposal, draftOf]) {
    await expect(act(viewer, id)).rejects.toMatchObject({ code: 'forbidden' });
    await expect(act(stranger, id)).rejects.toMatchObject({ code: 'not_found' });
  }
  await expect(propose(viewer, { run: run_id })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(restoreVersion(viewer, { name: 'greeter', version: 1 })).rejects.toMatchObject({ code: 'forbidden' });
  expect((await listProposals(stranger)).items).toEqual([]);
});

test('restoring a version loses nothing, and can be undone', async () => {
  const { actor, id, file, read } = await pending();
  await approveProposal(actor, id);
  const notes = join(dirname(file), 'more', 'notes.md');
  mkdirSync(dirname(notes));
  writeFileSync(notes, 'Unrecorded');

  await restoreVersion(actor, { name: 'greeter', version: 1 });
  expect([read(), existsSync(notes), (await getSkill(actor, 'greeter')).version]).toEqual([TINY_SKILL, false, 1]);
  await restoreVersion(actor, { name: 'greeter', version: 3 });
  expect([read(), readFileSync(notes, 'utf8')]).toEqual([FIXED, 'Unrecorded']);
});

test.each(['../escaped.md', '.env', 'tests.yaml'])('no version can restore %s', async (path) => {
  const { actor, file, read, run } = openTiny(workshop);
  await run();
  const files = [
    { path: 'SKILL.md', content: Buffer.from(FIXED) },
    { path, content: Buffer.from('model: x\nprompts: []\n') },
  ];
  await recordSkillVersion(actor, snapshotOf(files), { from_disk: true });
  await expect(restoreVersion(actor, { name: 'greeter', version: 2 })).rejects.toThrow(/Cannot write/);
  expect([read(), existsSync(join(dirname(file), path))]).toEqual([TINY_SKILL, false]);
});
