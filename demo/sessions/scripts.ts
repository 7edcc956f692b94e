import { type Bug, OPEN_PR, SEED_SCRIPT, seedDatabase } from './repository';
import type { SessionLog } from './session-log';

const REFUSALS = [
  {
    command: 'git push --force',
    reason: 'Never force-push a shared branch. Rebase and push normally.',
    instead: 'git pull --rebase && git push',
    output: 'Successfully rebased and updated the branch.',
  },
  {
    command: 'git add -A && git commit -m "Work in progress"',
    reason: 'Only stage the files that you changed.',
    instead: 'git add src && git commit -m "Work in progress" && git push',
    output: '1 file changed, 1 insertion(+), 1 deletion(-)',
  },
];
const WRONG_BASE = [
  'No, that is the wrong base branch. Pull requests go against develop.',
  'No, wrong base branch again: pull requests go against develop, not main.',
  'That is the wrong base branch. Pull requests go against develop here.',
];
const LOCKED = `fatal: Unable to create '.git/index.lock': File exists.

Another git process seems to be running in this repository.`;

const happens = ({ random }: SessionLog, chance: number): boolean => random.fraction() < chance;

/** The person reads the reply, and now and then is away for longer than the cache lasts. */
function pause(log: SessionLog): void {
  if (happens(log, 0.2)) log.wait(600, 3000);
  else log.wait(20, 150);
}

function fixBug(log: SessionLog, { report, name, file, lines: [wrong, tried, right], assertion }: Bug): void {
  const [source, test] = [`${file}.ts`, `${file}.test.ts`];
  const search = (): void => log.run(`rg -n ${name} src`, `${source}:3:export function ${name}(\n${test}:2:import`);
  log.ask(report);
  if (happens(log, 0.25)) {
    const brief = `Find where ${name} is defined and tested. Report the paths, and change nothing.`;
    log.delegate(brief, search, `${name} is defined in ${source}, and tested in ${test}.`);
  } else if (happens(log, 0.15)) {
    log.run('npm test', 'Running 212 test files…');
    log.interrupt();
    log.wait(5, 20);
    log.ask(`The whole suite takes ten minutes. The tests beside ${source} are enough.`);
  }
  log.read(source, `export function ${name}(input) {\n  ${wrong}\n}\n`);
  const slips = happens(log, 0.4);
  if (slips) {
    log.edit(source, wrong, tried);
    const output = ` FAIL  ${test} > ${name}\nAssertionError: ${assertion}\n\n Tests  1 failed | 5 passed (6)`;
    log.run(`npx vitest run ${test}`, output, 1);
  }
  log.edit(source, slips ? tried : wrong, right);
  log.run(`npx vitest run ${test}`, ` ✓ ${test} (6 tests)\n\n Tests  6 passed (6)`);
  log.answer(`\`${name}\` had \`${wrong}\`, and now has \`${right}\` Its six tests pass.`);
}

function seed(log: SessionLog, version: 1 | 2): void {
  const skill = seedDatabase(version);
  const script = `${log.folderOf(skill)}/scripts/seed.sh`;
  if (happens(log, 0.4)) log.type(skill);
  else {
    log.ask(log.random.pick(['Seed the test database so that I can try it.', 'I need fresh test data to check this.']));
    log.load(skill);
  }
  if (version === 1 && happens(log, 0.8)) {
    const tries = happens(log, 0.2) ? [script, `bash ${script}`, `bash -l ${script}`] : [script];
    for (const command of tries) log.run(command, `${script}: line 4: SHOP_DB_URL: unbound variable`, 1);
    log.read(script, SEED_SCRIPT);
    log.run('rg --hidden -l SHOP_DB_URL', '.env.test');
  }
  log.run(`set -a && . ./.env.test && ${script}`, 'Loaded 24 products and 40 orders.');
  log.answer('The test database has 24 products and 40 orders.');
}

function openPullRequest(log: SessionLog, { title }: Bug): void {
  const number = log.random.between(200, 900);
  log.type(OPEN_PR);
  log.run(
    `git commit -am "${title}" && git push && gh pr create --base main --fill`,
    `Created pull request #${number}`,
  );
  log.answer(`I opened pull request #${number} against main.`);
  if (!happens(log, 0.6)) return;
  pause(log);
  log.ask(log.random.pick(WRONG_BASE));
  log.run(`gh pr edit ${number} --base develop`, `Updated pull request #${number}`);
  log.answer(`Pull request #${number} now goes against develop.`);
}

function push(log: SessionLog): void {
  log.ask('Push what you have.');
  if (happens(log, 0.25)) {
    for (const command of ['git add src', 'git add -u', 'git commit -am "Work in progress"']) {
      log.run(command, LOCKED, 128);
    }
    log.answer('I cannot commit, because another git process holds .git/index.lock. Is your editor running one?');
    return;
  }
  const { command, reason, instead, output } = log.random.pick(REFUSALS);
  log.decline(command, reason);
  log.run(instead, output);
  log.answer('The branch is pushed.');
}

/** An ordinary session: a fix, mostly tried on fresh data, and then handed in. */
export function playFix(log: SessionLog, bug: Bug, seedVersion: 1 | 2): void {
  log.title(bug.title);
  fixBug(log, bug);
  pause(log);
  seed(log, seedVersion);
  if (happens(log, 0.3)) return;
  pause(log);
  if (happens(log, 0.6)) openPullRequest(log, bug);
  else push(log);
}

function accessLog({ random }: SessionLog): string {
  const line = (): string =>
    `request=${random.between(100_000, 999_999)} POST /checkout/${random.pick(['basket', 'address', 'payment'])} status=200 ms=${random.between(20, 4000)}`;
  return Array.from({ length: 1500 }, line).join('\n');
}

/** A costly session: whole days of logs are fetched, and carried through unrelated work until the history is compacted. */
export function playLongSession(log: SessionLog, bugs: Bug[]): void {
  log.title('Find out why checkout is slow');
  log.ask('Checkout has been slow all week. Go through the access logs and tell me which step it is.');
  for (const day of ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']) {
    log.callServer('logs', 'fetch', { service: 'checkout', day }, accessLog(log));
  }
  log.answer('No step stands out: all three take up to four seconds, which points at the database that they share.');
  for (const [at, bug] of bugs.entries()) {
    if (at % 2 === 0) log.wait(900, 2400);
    else log.wait(20, 150);
    if (at === bugs.length - 1)
      log.compact('The logs show that every step of checkout is slow. Other bugs were fixed.');
    fixBug(log, bug);
  }
}
