import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { benchmarkSchema } from '@/core/benchmarks/benchmark';
import { SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';
import { tempFolder } from '@/testing/temp-folder';
import { loadTrialRecords } from './load-trial-records';
import { loadTrials } from './load-trials';

useTestDatabase();
const workspace = useBenchmarkWorkspace();

let home: string;
beforeEach(() => {
  home = tempFolder();
  vi.stubEnv('HOME', home);
});
afterEach(() => vi.unstubAllEnvs());

/** A text that starts with `->` makes a link. */
function install(files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content.startsWith('->')) symlinkSync(content.slice(2).replace('~', home), file);
    else {
      writeFileSync(file, content);
      chmodSync(file, 0o755);
    }
  }
}

const list = (...programs: string[]) => {
  const providers = { mock: { base_url: workspace.provider.url } };
  writeFileSync(join(workspace.folder, 'skillgauge.yaml'), JSON.stringify({ providers, sandbox: { programs } }));
};
const putOnPath = (folder: string) => vi.stubEnv('PATH', `${join(home, folder)}${delimiter}${process.env.PATH}`);

/** What a `command` assertion saw. */
async function outcome(run: string) {
  workspace.write({ prompts: [{ text: 'Go', asserts: [{ type: 'command', run }] }] });
  const records = await loadTrialRecords(await loadTrials((await workspace.run()).id));
  return [...records.values()][0]?.assertions?.[0]?.actual;
}

describeSandbox("a trial's programs", () => {
  it('include the Python that a listed environment was made from, and nothing beside it', async () => {
    install({
      'pythons/3.12.4/bin/python3.12': '#!/bin/sh\necho base "$@"\n',
      'pythons/3.12.4/lib/python3.12/os.py': '',
      'pythons/3.12.4/notes.txt': '',
      'pythons/3.12': '->3.12.4',
      '.local/bin/python3.12': '->~/pythons/3.12/bin/python3.12',
      '.local/bin/private': '',
      'env/pyvenv.cfg': '',
      'env/bin/python': '->~/.local/bin/python3.12',
      'env/bin/python3': '->python',
    });
    list('~/env');
    const seen = await outcome(`python3 runs; cd ${home}; ls .local/bin pythons/3.12 | xargs`);
    expect(seen).toBe('exit code 0\nbase runs\n.local/bin: python3.12 pythons/3.12: bin lib');
  });

  it('are found where they are usually looked for', async () => {
    install({
      '.cache/browsers/version': 'in home',
      'tools/shims/greet': '#!/bin/sh\necho on path\n',
      'app/node_modules/answer/index.js': 'module.exports = 42',
      'private/note': '',
    });
    list('~/.cache/browsers', '~/tools', '~/app/node_modules');
    putOnPath('tools/shims');
    vi.stubEnv('JAVA_HOME', join(home, 'tools'));
    vi.stubEnv('PYTHONPATH', join(home, 'private'));
    const commands = [
      'cat ~/.cache/browsers/version; echo; greet; node -p "require(\'answer\')"',
      'ls $JAVA_HOME; echo "[$PYTHONPATH]"; touch ~/.cache/new /var/tmp/new /var/run/new',
    ];
    expect(await outcome(commands.join('; '))).toBe('exit code 0\nin home\non path\n42\nshims\n[]');
  });

  it('may be installed globally with npm', async () => {
    const commands = [
      `echo '{"name":"tool","version":"1.0.0","bin":"tool.js"}' > package.json`,
      `printf '#!/usr/bin/env node\\nconsole.log(7)' > tool.js`,
      'npm install --global --offline --silent . && tool',
    ];
    expect(await outcome(commands.join('; '))).toBe('exit code 0\n7');
  });

  it("are named, with the remedy, if they are the user's and out of sight", async () => {
    install({ 'bin/checker': '#!/bin/sh\n' });
    putOnPath('bin');
    expect(await outcome('checker')).toMatch(/Trials cannot see .*bin\/checker\. .*"sandbox: programs:"/);
    expect(await outcome('no-such-program')).not.toContain('Trials cannot see');
  });

  it("are said to lack the user's Python, and a failed command shows its last lines", async () => {
    install({ 'bin/python3': '#!/bin/sh\n' });
    putOnPath('bin');
    writeFileSync(join(workspace.folder, 'guide/total.py'), '');
    const asserts = [{ type: 'command', run: 'seq 1000; exit 3' }];
    workspace.write({ skills: SKILLS, prompts: [{ text: 'Go', asserts }] });
    const env = { HOME: home, DATABASE_URL: process.env.DATABASE_URL ?? '' };
    const run = () => runCli(['run', 'benchmark.yaml'], { cwd: workspace.folder, env });
    const { stdout, stderr } = await run();
    expect(stderr).toContain(`Trials cannot see ${join(home, 'bin/python3')}`);
    expect(stdout).toMatch(/actual: +exit code 3\n +993\n[\d\s]+ 1000\n/);
    list('~/bin');
    expect((await run()).stderr).not.toContain('Trials cannot see');
  });

  it('are not started by a command that is too long, which says so', async () => {
    expect(await outcome(`: ${'x'.repeat(2_000_000)}`)).toContain('Write it to a file');
  });
});

describeSandbox("an agent's program", () => {
  /** From a benchmark that lies in the home folder itself. */
  async function reply(...command: string[]) {
    const file = join(home, 'benchmark.yaml');
    writeFileSync(file, JSON.stringify({ model: 'mock/small', agent: { command }, prompts: [{ text: 'Go' }] }));
    const [record] = (await loadTrialRecords(await loadTrials((await workspace.run({ file })).id))).values();
    return record?.errored ?? record?.reply_text;
  }

  it("may have any name, and comes with its folder but for a provider's key", async () => {
    vi.stubEnv('OPENAI_API_KEY', 'the-real-key');
    install({
      'agent/main': 'cd "$(dirname "$0")"; cat words .env .env.local "$1" 2>/dev/null; true',
      'agent/words': 'beside ',
      'agent/.env': 'OPENAI_API_KEY=the-real-key',
      'agent/.env.local': 'LEVEL=1',
      notes: 'private',
    });
    expect(await reply('sh', '-u', 'agent/main', join(home, 'notes'))).toBe('beside LEVEL=1');
  });

  it('finds its packages through a node_modules that is a link', async () => {
    install({
      'store/answer/index.js': 'module.exports = 42',
      node_modules: '->store',
      'agent.cjs': "console.log(require('answer'))",
    });
    expect(await reply('node', 'agent.cjs')).toBe('42');
  });

  it('is started from its Python environment, by path, by name or through a link', async () => {
    install({
      'python/bin/python3': '#!/bin/sh\ncat "$(dirname "$0")/../package"\n',
      'python/lib/python3.12/os.py': '',
      'env/pyvenv.cfg': '',
      'env/package': 'installed',
      'env/bin/python3': '->~/python/bin/python3',
      'env/bin/my-agent': `#!${home}/env/bin/python3\n`,
      'bin/my-agent': '->~/env/bin/my-agent',
    });
    expect(await reply('env/bin/python3')).toBe('installed');
    putOnPath('bin');
    expect(await reply('my-agent')).toBe('installed');
    putOnPath('env/bin');
    expect(await reply('python3')).toBe('installed');
  });

  it('runs with no privilege where only its owner may read it', async () => {
    const script =
      '#!/bin/sh\necho $(whoami) $(grep CapEff /proc/self/status) $(find /proc/sys/kernel/core_pattern /usr/bin/env -writable)\n';
    writeFileSync(join(home, 'agent.sh'), script, { mode: 0o700 });
    expect(await reply('./agent.sh')).toBe('agent CapEff: 0000000000000000');
  });

  it('is told to be made executable', async () => {
    writeFileSync(join(home, 'agent.sh'), '#!/bin/sh\n');
    expect(await reply('./agent.sh')).toContain('chmod a+rx');
  });
});

it('gives a tool call ten minutes where there is a shell, unless the benchmark says otherwise', () => {
  const limits = [{}, { setup: 'make' }, { setup: 'make', tool_timeout_seconds: 5 }].map(
    (more) => benchmarkSchema.parse({ model: 'small', prompts: [{ text: 'Go' }], ...more }).tool_timeout_seconds,
  );
  expect(limits).toEqual([60, 600, 5]);
});
