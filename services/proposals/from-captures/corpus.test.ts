import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { addSkills } from '@/services/skills/add-skills';
import { findSkillVersion } from '@/services/skills/get-version';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { calling } from '@/testing/scripted-reply';
import { useWorkshop } from '@/testing/workshop';
import { planFix, proposeFromCaptures } from './propose-from-captures';

useTestDatabase();
const workshop = useWorkshop();

const model = 'simulated/simulated-medium';
const SCRIPT = 'test-harness.sh';
/** The script has git ignore a folder, and then adds it. */
const FAULT = '".entire/\\n';
const textOf = (request) => request.messages.map(({ content }) => content).join('\n');
const editing = (file, find, replace) => () =>
  calling('propose_edits', { rationale: 'A scripted edit.', edits: [{ file, find, replace }] });

/** The agent always runs the step that failed. The judge fails it while the script that it is shown has the fault. */
async function openSession(files = {}) {
  const place = workshop.open(files, 'test-repo/SKILL.md', '');
  if (files['test-repo/SKILL.md']) await addSkills(place.actor, [place.file]);
  await importPaths(place.actor, [corpusPath('sessions', 'claude-code', '5ad9eef5.jsonl')]);
  const group = (await listFailureGroups(place.actor)).find(({ example }) => example?.includes('ignored by one of'));
  workshop.agent = (request) => {
    if (request.tools) return calling('bash', { command: `.claude/skills/test-repo/${SCRIPT} configure-strategy` });
    const trial = JSON.parse(/<untrusted_trial>(.*)<\/untrusted_trial>/s.exec(request.messages.at(-1).content)[1]);
    const { result } = trial.conversation.at(-1);
    const passed = textOf(request).includes('Known mistake') || (result.includes('git add') && !result.includes(FAULT));
    return JSON.stringify({ verdicts: [{ criterion: 1, reason: 'By the script.', passed }] });
  };
  async function fix() {
    const { id } = await proposeFromCaptures(place.actor, group.id, { model, trials: 2, confirm: false });
    await prepareProposal(place.actor, id);
    return getProposal(place.actor, id);
  }
  return { ...place, group, fix };
}

function expectMeasured(proposal) {
  expect(proposal).toMatchObject({ skill: 'test-repo', status: 'pending', held_out: false });
  expect(proposal.diff).toContain(`+++ b/${SCRIPT}`);
  expect(proposal.flags).toContainEqual({ kind: 'script', message: expect.stringContaining('never run') });
  expect(
    proposal.effect.moments.map(({ failing, baseline, candidate }) => [failing, baseline.passed, candidate.passed]),
  ).toEqual([...Array(3).fill([true, 0, 2]), ...Array(2).fill([false, 2, 2])]);
}

describeCorpus("a real skill's faulty script", () => {
  it('is fixed where it lies, from the log alone and from its folder', async () => {
    const logged = await openSession();
    workshop.proposer = editing('SKILL.md', '', 'Take care over what git ignores.');
    expect(await logged.fix()).toMatchObject({ status: 'discarded', reason: expect.stringContaining('no more often') });
    workshop.proposer = editing(SCRIPT, FAULT, '"');
    expectMeasured(await logged.fix());
    const read = textOf(workshop.proposer_requests.at(-1));
    expect(read).toContain('ignored by one of your .gitignore files');
    expect(read).not.toContain('No mock');
    for (const request of workshop.agent_requests) expect(textOf(request).length).toBeLessThan(60_000);

    // The script is the one from before the session fixed it.
    const { text, files } = await findSkillVersion(logged.actor, { name: 'test-repo' });
    const script = Buffer.from(files.find(({ path }) => path === SCRIPT).content).toString();
    expect(script).toMatch(/^#!\/bin\/bash\n.*\nesac\n$/s);
    expect(script).toContain(FAULT);

    const skill = `---\nname: test-repo\ndescription: Tests the CLI on a new repository.\n---\n${text}`;
    const kept = await openSession({ 'test-repo/SKILL.md': skill, [`test-repo/${SCRIPT}`]: script });
    const proposal = await kept.fix();
    expectMeasured(proposal);
    await approveProposal(kept.actor, proposal.id);
    expect(readFileSync(`${kept.root}/test-repo/${SCRIPT}`, 'utf8')).toBe(script.replace(FAULT, '"'));
  }, 240_000);

  it('every failure group with a skill gives bounded moments, or says why not', async () => {
    const { actor } = workshop.open({}, '', '');
    await importPaths(
      actor,
      ['claude-code', 'codex'].map((folder) => corpusPath('sessions', folder)),
    );
    const groups = (await listFailureGroups(actor, { routine: false })).filter(({ skill }) => skill);
    let planned = 0;
    for (const { id } of groups) {
      const plan = await planFix(actor, id, { model }).catch((error) => error);
      if (plan instanceof Error) expect(plan.message).toMatch(/neither in the library|conversation that led to it/);
      else planned++;
      for (const { recorded: _, ...prompt } of plan.benchmark?.prompts ?? []) {
        expect(JSON.stringify(prompt).length).toBeLessThan(80_000);
        expect(JSON.stringify(prompt.progress)).toContain("the text of the skill's SKILL.md");
      }
    }
    expect(planned).toBeGreaterThan(groups.length / 2);
  }, 240_000);
});
