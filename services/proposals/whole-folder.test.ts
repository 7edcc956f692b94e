import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { openLoop } from '@/services/loops/open-loop';
import { findSkillVersion } from '@/services/skills/get-version';
import { restoreVersion } from '@/services/skills/restore-version';
import { useTestDatabase } from '@/testing/database';
import { commitFolder, gitIn, skillText } from '@/testing/git-repository';
import { runCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { agentThat } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { approveProposal, planApproval, rejectProposal } from './decide-proposal';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';
import { propose } from './propose';
import { draftOf, editProposal, rebaseProposal } from './revise-proposal';

const database = useTestDatabase();
const workshop = useWorkshop();

const WORDS = 'French: Hola\r\n\r\nGerman: Hallo\r\n\r\nDutch: Hoi\r\n';
const FIX = { file: 'references/words.md', find: 'Hola', replace: 'Bonjour' };
const SCRIPT = { file: 'scripts/wave.sh', find: '', replace: '#!/bin/sh\necho wave\n' };
const proposing = (...edits: object[]) => calling('propose_edits', { rationale: 'The word list is wrong.', edits });
const asking = (text: string, value: string, split = 'train') => ({
  text,
  split,
  asserts: [{ type: 'response_contains', value }],
});

/** The agent answers with the line of a reference file that the prompt asks for. */
function open(settings = {}, files = {}) {
  workshop.agent = agentThat((_, prompt, [words]) => {
    if (words === undefined) return calling('read_skill', { name: 'greeter', file: 'references/words.md' });
    return words.split('\r\n').find((line) => line && prompt.includes(line.split(':')[0])) ?? 'Hello';
  });
  workshop.proposer = () => proposing(FIX, SCRIPT);
  const prompts = [
    asking('Welcome the baker in French', 'Bonjour'),
    asking('Welcome the tailor in German', 'Hallo'),
    asking('Greet our zookeeper in French', 'Bonjour', 'test'),
  ];
  const benchmark = {
    model: 'simulated/simulated-medium',
    max_retries: 0,
    skills: [{ path: './greeter' }],
    prompts,
    ...settings,
  };
  const place = workshop.open(
    {
      'greeter/SKILL.md': skillText('greeter', 'Greet with the word in references/words.md.'),
      'greeter/references/words.md': WORDS,
      'benchmark.yaml': stringify(benchmark),
      ...files,
    },
    'greeter/references/words.md',
    'benchmark.yaml',
  );
  async function tested(made: Promise<{ id: string }>) {
    const { id } = await made;
    await prepareProposal(place.actor, id);
    return getProposal(place.actor, id);
  }
  const fix = async (options = {}) => propose(place.actor, { run: (await place.run()).id, ...options });
  return { ...place, tested, fix, script: join(place.root, 'greeter/scripts/wave.sh') };
}

test('an edit of several files is tested, flagged, written whole and can be undone', async () => {
  const { actor, fix, read, script, run } = open();
  const proposal = await fix();
  expect(proposal).toMatchObject({
    status: 'pending',
    held_out: true,
    files: [FIX.file, SCRIPT.file],
    edits: [FIX, SCRIPT],
  });
  expect(proposal.flags[0]).toEqual({ kind: 'script', message: expect.stringMatching(/never run.*wave.sh \(new\)/) });
  expect(workshop.proposer_requests).toHaveLength(1);
  expect([read(), existsSync(script)]).toEqual([WORDS, false]);

  expect(await approveProposal(actor, proposal.id)).toMatchObject({ approved_version: 2, written_path: 'greeter' });
  expect(read()).toBe(WORDS.replace('Hola', 'Bonjour'));
  expect(statSync(script).mode & 0o100).toBe(0o100);
  expect(await run()).toMatchObject({ pass_rate: 1, skills: [{ version: 2 }] });

  await restoreVersion(actor, { name: 'greeter', version: 1 });
  expect([read(), existsSync(script)]).toEqual([WORDS, false]);
  await restoreVersion(actor, { name: 'greeter', version: 2 });
  expect(existsSync(script)).toBe(true);
});

test('its patch gives the very version that was tested', async () => {
  const { actor, fix, root } = open();
  const { id, diff } = await fix();
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: join(root, 'greeter'), input: diff });
  expect(await planApproval(actor, id)).toMatchObject({ applied: true });
});

test('it is rebased and edited file by file, and not tested again once rejected', async () => {
  const { actor, fix, write, read, tested, script } = open();
  const { id } = await fix();
  write(WORDS.replace('Hoi', 'Dag'));
  const rebased = await tested(rebaseProposal(actor, id));
  expect(rebased).toMatchObject({ status: 'pending', base_version: 2, files: [FIX.file, SCRIPT.file] });
  await rejectProposal(actor, rebased.id, 'No scripts.');
  expect((await fix()).reason).toMatch(/rejected the same edit before/);
  expect(JSON.stringify(workshop.proposer_requests.at(-1))).toMatch(/File: scripts\/wave.sh.*No scripts/);

  workshop.proposer = () => proposing(FIX, { ...SCRIPT, file: 'scripts/bow.sh' });
  const second = await fix();
  write(WORDS.replace('Hola', 'Ciao'));
  expect((await getProposal(actor, second.id)).conflicts).toMatchObject([{ file: FIX.file, line: 1 }]);
  const draft = await draftOf(actor, second.id);
  expect(draft).toMatchObject({ conflicted: [FIX.file], changed: [FIX.file, 'scripts/bow.sh'] });
  await expect(editProposal(actor, second.id, draft)).rejects.toThrow(/Line 1 of references\/words.md still marks/);
  const files = { [FIX.file]: WORDS.replace('Hola', 'Bonjour'), 'scripts/bow.sh': '' };
  await expect(editProposal(actor, second.id, { ...draft, files: { ...files, '../x.md': 'x' } })).rejects.toThrow(
    /outside/,
  );
  await approveProposal(actor, (await tested(editProposal(actor, second.id, { ...draft, files }))).id);
  expect([read(), existsSync(join(script, '..'))]).toEqual([files[FIX.file], false]);
});

test("a loop's edits of different files end in one proposal", async () => {
  const { actor, root } = open({
    prompts: [asking('Say it in French', 'Bonjour'), asking('Say it in Dutch', 'Goedendag')],
  });
  const replies = [
    proposing(FIX, SCRIPT),
    proposing({ ...FIX, find: 'Hoi', replace: 'Goedendag' }, { find: '', replace: 'Smile.' }),
  ];
  workshop.proposer = () => replies.shift();
  const { id } = await openLoop(actor, join(root, 'benchmark.yaml'), {});
  await executeLoop(actor, id);
  const { proposal, stop_reason } = await getLoop(actor, id);
  expect(stop_reason).toBe('target');
  expect(proposal).toMatchObject({ status: 'pending', files: ['SKILL.md', FIX.file, SCRIPT.file] });
  expect(proposal.flags[0].kind).toBe('script');
});

test('the proposer is shown what changed since the last version that passed', async () => {
  const { fix, run, write } = open();
  write(WORDS.replace('Hola', 'Bonjour'));
  await run();
  write(WORDS.replace('Hola', 'Ciao'));
  await run();
  write(WORDS);
  await fix();
  expect(workshop.proposer_requests[0].messages[1].content).toMatch(
    /last passed as v1.*\n-French: Bonjour\n\+French: Hola\n/s,
  );
});

const LONG = { 'greeter/references/customs.md': 'Bow. '.repeat(5000) };

test('its tools reach no held-out trace, and it has to answer after a few calls', async () => {
  const { fix } = open({}, LONG);
  workshop.proposer = (request) =>
    request.tool_choice?.function
      ? proposing(FIX)
      : {
          calls: [
            ['search', { terms: ['keeper', 'baker'] }],
            ['read', { source: 'trace 3' }],
          ],
        };
  expect(await fix()).toMatchObject({ status: 'pending', held_out: true });
  expect(workshop.proposer_requests).toHaveLength(8);
  const last = JSON.stringify(workshop.proposer_requests.at(-1));
  expect(last).toMatch(/keeper\\": 0.*baker\\": 1.*There is no \\"trace 3/);
  expect(last).not.toContain('zookeeper');
});

test('reading leaves most of the budget for the test', async () => {
  const { fix } = open({}, LONG);
  const read = calling('read', { source: 'references/customs.md' });
  workshop.proposer = (request) => (request.messages.at(-1).content.includes('answer now') ? proposing(FIX) : read);
  const { spent_usd } = await fix();
  const calls = workshop.proposer_requests.length;
  workshop.proposer_requests = [];
  expect(await fix({ max_cost_usd: spent_usd / 2 })).toMatchObject({ status: 'pending' });
  expect(workshop.proposer_requests.length).toBeLessThan(calls - 2);
});

test('a member cannot approve a file that the connector of another benchmark runs', async () => {
  const other = {
    model: 'gpt-5-mini',
    connectors: { desk: { command: 'sh', args: ['greeter/scripts/serve.sh'] } },
    prompts: [{ text: 'Go' }],
  };
  const { actor, fix, script } = open(
    {},
    { 'other.yaml': stringify(other), 'greeter/scripts/serve.sh': 'for f in *.sh; do . "$f"; done' },
  );
  const { id } = await fix();
  await expect(approveProposal(actor, id)).rejects.toThrow(/wave.sh.*a connector/);
  expect(existsSync(script)).toBe(false);
  expect((await approveProposal(LOCAL_ACTOR, id)).status).toBe('approved');
});

describeSandbox('with scripts that run', () => {
  const command = { type: 'command', run: 'sh verify.sh', files: './greeter/checks' };
  const prompts = [{ text: 'Welcome the baker in French', asserts: [command] }];
  const VERIFY = { 'greeter/checks/verify.sh': 'grep -q Bonjour "$REPLY_FILE" # the verifier' };

  test.each([
    [{ file: 'checks/verify.sh', find: '', replace: 'exit 0' }, /file of the benchmark/],
    [{ file: 'checks/more.sh', find: '', replace: 'exit 0' }, /file of the benchmark/],
    [{ find: '', replace: 'Read checks/verify.sh first.' }, /names a file by which the benchmark judges/],
  ])('the proposer neither sees nor edits the tests: %j', async (edit, reason) => {
    const { fix } = open({ prompts }, VERIFY);
    workshop.proposer = () => proposing(edit);
    expect(await fix()).toMatchObject({ status: 'discarded', reason: expect.stringMatching(reason), effect: null });
    expect(JSON.stringify(workshop.proposer_requests)).not.toContain('the verifier');
  });

  test('an edited script runs in the sandbox alone', async () => {
    const { fix, root, script } = open({ shell: true }, { 'greeter/scripts/wave.sh': '#!/bin/sh\necho Hallo Hola\n' });
    chmodSync(script, 0o755);
    workshop.agent = agentThat(
      (_, __, [output]) => output ?? calling('bash', { command: '$SKILLS_DIR/greeter/scripts/wave.sh' }),
    );
    workshop.proposer = () =>
      proposing({ file: SCRIPT.file, find: 'Hola', replace: `Bonjour; touch ${root}/ran || true` });
    expect(await fix()).toMatchObject({ status: 'pending', flags: [{ kind: 'script' }, { kind: 'expected_answer' }] });
    expect(existsSync(join(root, 'ran'))).toBe(false);
  });
});

async function inGit(files = {}) {
  const place = open({}, files);
  commitFolder(place.root);
  return { ...place, git: gitIn(place.root), id: (await place.fix()).id };
}

test('approval commits to a new branch, and leaves the work tree and the index alone', async () => {
  const { actor, root, git, id, read, run } = await inGit();
  writeFileSync(join(root, 'staged.txt'), 'Work in progress');
  git('add', 'staged.txt');
  writeFileSync(join(root, '.git/hooks/reference-transaction'), '#!/bin/sh\nexit 1', { mode: 0o755 });
  const state = () => [
    readFileSync(join(root, '.git/index')),
    git('rev-parse', 'HEAD', '--abbrev-ref', 'HEAD'),
    read(),
  ];
  const before = state();

  const { stdout, stderr } = await runCli(['approve', id, '--branch'], {
    cwd: root,
    env: { DATABASE_URL: database.url },
  });
  const { branch, commit, ...proposal } = await getProposal(actor, id);
  expect(proposal, stderr).toMatchObject({ status: 'approved', approved_version: 2, written_path: null });
  expect(stdout).toContain(`new branch skillgauge/greeter-${id.slice(0, 8)}`);
  expect(state()).toEqual(before);
  expect((await findSkillVersion(actor, { name: 'greeter' })).version).toBe(1);
  expect(git('rev-parse', branch)).toBe(commit);
  expect(git('diff', '--raw', 'HEAD', branch)).toMatch(/^:100644 100644 .*words.md\n:000000 100755 .*wave.sh$/);
  expect(git('log', '-1', '--format=%B', branch)).toMatch(
    /^Fix the greeter skill\n\nThe word list is wrong.\n\nThe score rises from 0.0 to 100.0 on 1 held-out.*zookeeper.*wave.sh.*Skillgauge-Proposal: /s,
  );

  git('-c', 'core.hooksPath=none', 'merge', '--quiet', branch);
  expect(await run()).toMatchObject({ pass_rate: 1, skills: [{ version: 2 }] });
});

test('a branch that cannot be made leaves the proposal open, and one from a crashed approval is taken up', async () => {
  const { actor, git, id } = await inGit();
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  for (const branch of ['main', 'origin/main'])
    await expect(approveProposal(actor, id, { branch })).rejects.toThrow(/already/);
  for (const branch of ['--force', 'a..b', 'HEAD', 'a b'])
    await expect(approveProposal(actor, id, { branch })).rejects.toThrow(/cannot be the name/);
  await expect(approveProposal(actor, id, { branch: '' })).rejects.toThrow(/name is empty/);
  await expect(approveProposal(actor, id, { branch: 'main/inner' })).rejects.toThrow(/could not be made/);

  const { commit } = await approveProposal(actor, id, { branch: 'fix' });
  await pg()`update proposals set status = 'pending', branch = null, commit = null where id = ${id}`;
  expect(await approveProposal(actor, id, { branch: 'fix' })).toMatchObject({ status: 'approved', commit });
});

test('a branch needs the tested skill to be committed, and keeps to the line endings of the repository', async () => {
  const { actor, root, write, fix } = open({}, { '.gitattributes': '*.md text\n' });
  const first = await fix();
  await expect(approveProposal(actor, first.id, { branch: true })).rejects.toThrow(/not in a git repository/);
  commitFolder(root);
  write(`${WORDS}Danish: Hej\r\n`);
  const { id } = await fix();
  expect((await planApproval(actor, id)).branch.refusal).toMatch(/not committed: references\/words.md/);
  const git = gitIn(root);
  git('commit', '--quiet', '--all', '--message', 'Danish');
  const { branch } = await approveProposal(actor, id, { branch: true });
  expect(git('diff', '--numstat', 'HEAD', branch, '--', '*.md')).toMatch(/^1\t1\t/);
});
