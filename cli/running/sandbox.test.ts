// Each promise of the sandbox, tried through the command line with eight trials at once.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { processInfo, processTree } from '@/testing/processes';
import { type CliOptions, runCli, startCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';

useTestDatabase();

const KEY = `key-${randomUUID()}`;
const SECRET = `secret-${randomUUID()}`;
const IS_ROOT = process.getuid?.() === 0;

let provider: MockProvider;
beforeAll(async () => {
  provider = await startMockProvider(({ prompt, results: [result] }) => result ?? calling('bash', { command: prompt }));
});
afterAll(() => provider.close());

function place(benchmark: object, ordinary: boolean) {
  const providers = { mock: { base_url: provider.url, api_key_env: 'MOCK_KEY' } };
  const cwd = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers }),
    'guide/SKILL.md': skillText('guide', 'Be brief.', 'How to answer.'),
    'checks/verify.sh': `true # ${SECRET}`,
    'results.txt': SECRET,
  });
  const file = { model: 'mock/small', description: SECRET, skills: [{ path: 'guide' }], shell: true, concurrency: 8 };
  writeFileSync(join(cwd, 'benchmark.yaml'), JSON.stringify({ ...file, ...benchmark }));
  const [HOME, home, TMPDIR] = [tempFolder({ '.netrc': SECRET }), tempFolder({ 'note.txt': SECRET }), tempFolder()];
  const env = { HOME, TMPDIR, MOCK_KEY: KEY, DATABASE_URL: process.env.DATABASE_URL ?? '' };
  // In a user namespace root is an ordinary user to Skillgauge and to bubblewrap, and can still read this checkout.
  const wrapper = ordinary && IS_ROOT ? ['unshare', '--map-user=1000', '--map-group=1000'] : [];
  return { cwd, home, env, wrapper } satisfies CliOptions;
}

/** Runs each command in a trial of its own, and gives what the model was told. */
async function outputs(options: ReturnType<typeof place>, ...flags: string[]): Promise<Record<string, string>> {
  const out = tempFolder();
  const { code, stderr } = await runCli(['run', 'benchmark.yaml', '--json', '--out', out, ...flags], options);
  expect(code, stderr).toBe(0);
  const lines = readdirSync(out).flatMap((name) => readFileSync(join(out, name), 'utf8').trim().split('\n'));
  const trials = lines.map((line) => JSON.parse(line));
  return Object.fromEntries(trials.map(({ prompt, tool_calls }) => [prompt, tool_calls[0].result.trim()]));
}

const prompts = (commands: Record<string, string>) => Object.entries(commands).map(([id, text]) => ({ id, text }));
const leftFolders = ({ env }: ReturnType<typeof place>) =>
  readdirSync(env.TMPDIR).filter((name) => name.includes('trial'));

/** A process that says it has begun, and then outlasts the test unless it is killed. */
const marked = (mark: string) => `sh -c 'sleep 600; :' ${mark}`;
function running(mark: string): number[] {
  return readdirSync('/proc').flatMap((name) => {
    try {
      const command = readFileSync(`/proc/${name}/cmdline`, 'utf8');
      return command.endsWith(`\0${mark}\0`) && processInfo(Number(name)) ? Number(name) : [];
    } catch {
      return [];
    }
  });
}

describeSandbox('the sandbox', () => {
  describe.each(IS_ROOT ? ['root', 'an ordinary user'] : ['an ordinary user'])('under %s', (user) => {
    const ordinary = user !== 'root';

    it("shows a trial its folder, its skills and the system's programs, and nothing else", async () => {
      const options = place({}, ordinary);
      const hidden = [options.cwd, options.home, options.env.HOME, '/etc/shadow', '/etc/environment'];
      const [start, rest] = [SECRET.slice(0, 9), SECRET.slice(9)];
      const commands = {
        skills: 'cat $SKILLS_DIR/guide/SKILL.md | tail -1',
        programs: 'node -p 6*7; git --version >/dev/null && whoami',
        hidden: `for path in ${hidden.join(' ')}; do test -e $path && echo $path; done; echo none`,
        searched: `grep -rls '${start}''${rest}' / --exclude-dir={usr,proc,sys,nix,opt} | wc -l`,
        variables: `env; cat /proc/*/environ /proc/*/cmdline 2>/dev/null; true`,
        rights: 'test $(id -u) != 0 && grep CapEff /proc/self/status; touch /usr/new 2>&1 | grep -c Read-only',
        first: 'touch mine /tmp/mine ~/mine; sleep 1; ls; ls /tmp',
        second: 'sleep 0.5; ls; ls /tmp; ls ~',
      };
      const asserts = [{ type: 'command', run: 'sh verify.sh', files: 'checks' }];
      const file = JSON.parse(readFileSync(join(options.cwd, 'benchmark.yaml'), 'utf8'));
      writeFileSync(
        join(options.cwd, 'benchmark.yaml'),
        JSON.stringify({ ...file, common_asserts: asserts, prompts: prompts(commands) }),
      );
      const { variables, ...seen } = await outputs(options);
      expect(seen).toEqual({
        skills: 'Be brief.',
        programs: '42\nagent',
        hidden: 'none',
        searched: '0',
        rights: 'CapEff:\t0000000000000000\n1',
        first: 'mine\nmine',
        second: 'skills',
      });
      expect(variables).toContain('SKILLS_DIR=');
      // As the model was told it, since what is stored has keys masked.
      const told = provider.asked.flatMap(({ results }) => results).join();
      for (const secret of [KEY, SECRET, 'DATABASE_URL']) expect(told).not.toContain(secret);
    });

    it('lets a trial reach the allowed hosts, and no other server', async () => {
      const [allowed, named, other] = await Promise.all([startUpstream(), startUpstream(), startUpstream()]);
      const reached: string[] = [];
      for (const [name, server] of Object.entries({ allowed, named, other })) {
        server.answer = (_, response) => {
          reached.push(name);
          return response.end(name);
        };
      }
      const get = (url: string, flags = '') => `curl -s -m 5 ${flags} ${url} || echo unreachable`;
      const byName = (url: string) => url.replace('127.0.0.1', 'localhost');
      const commands = {
        allowed: get(allowed.url),
        fetched: `node -e "fetch('${allowed.url}').then((r) => r.text()).then(console.log)"`,
        other: get(other.url),
        provider: get(provider.url),
        proxied: get(other.url, '--noproxy "" -x $HTTP_PROXY'),
        tunnelled: get(other.url, '--noproxy "" -p -x $HTTP_PROXY'),
        own: `node -e "http.createServer((_, r) => r.end('own')).listen(3000, () => fs.writeFileSync('up', ''))" & until test -e up; do sleep 0.1; done; ${get('http://127.0.0.1:3000')}`,
        named: `${get(byName(named.url))}; ${get(byName(named.url), '-p')}`,
      };
      const seen = await outputs(
        place({ allow_hosts: [allowed.url, 'localhost'], prompts: prompts(commands) }, ordinary),
      );
      await Promise.all([allowed, named, other].map((server) => server.close()));
      expect(seen).toEqual({
        allowed: 'allowed',
        fetched: 'allowed',
        other: 'unreachable',
        provider: 'unreachable',
        proxied: expect.stringContaining("is not in the benchmark's allow_hosts"),
        tunnelled: 'unreachable',
        own: 'own',
        named: 'namednamed',
      });
      expect(reached).not.toContain('other');
    });

    it('limits time, output and disk, and leaves no process', async () => {
      const mark = randomUUID();
      const commands = {
        time: 'echo begun; sleep 100',
        output: 'yes',
        long: 'seq 100000',
        disk: 'head -c 50M /dev/zero > big',
        elsewhere: 'head -c 50M /dev/zero > /tmp/big',
        memory: 'head -c 50M /dev/zero > /dev/shm/big || head -c 1 /dev/zero > /dev/big',
        background: `setsid nohup ${marked(mark)} >/dev/null 2>&1 & echo left`,
        killer: 'pkill node; pkill -9 node; echo alive',
      };
      const options = place(
        { max_disk_mb: 5, tool_timeout_seconds: 8, max_result_chars: 1000, prompts: prompts(commands) },
        ordinary,
      );
      expect(await outputs(options)).toEqual({
        time: 'bash timed out after 8 s.\nbegun',
        output: expect.stringMatching(/^Stopped: it wrote over 64 MB of output/),
        long: expect.stringMatching(/^1\n2\n.*bytes left out.*\n100000$/s),
        disk: expect.stringMatching(/^Stopped: the trial filled its 5 MB of disk/),
        elsewhere: expect.stringMatching(/^Stopped: the trial filled its 5 MB of disk/),
        memory: expect.stringMatching(/No space left.*Read-only/s),
        background: 'left',
        killer: expect.stringMatching(/alive$/),
      });
      expect(running(mark)).toEqual([]);
      expect(leftFolders(options)).toEqual([]);
    });

    it('limits memory and processes, and counts the pages that forks share once', async () => {
      const commands = {
        hog: `node -e "globalThis.kept = Buffer.alloc(400e6, 1); setTimeout(() => {}, 20000)"`,
        many: 'for i in $(seq 1100); do sleep 20 & done; wait',
        shared: `kept=$(head -c 20M /dev/zero | tr '\\0' x); for i in $(seq 20); do (sleep 1; :) & done; wait; echo done`,
      };
      expect(await outputs(place({ max_memory_mb: 300, prompts: prompts(commands) }, ordinary))).toEqual({
        hog: expect.stringMatching(/^Stopped: the trial used over its 300 MB of memory/),
        many: expect.stringMatching(/^Stopped: the trial ran over 1024 processes/),
        shared: 'done',
      });
    });

    it.each([[[]], [['--no-sandbox']]])('leaves no process or folder when the run is killed %j', async (flags) => {
      const mark = randomUUID();
      const options = place({ trials: 8, prompts: [{ text: `${marked(mark)} & wait` }] }, ordinary);
      const cli = startCli(['run', 'benchmark.yaml', ...flags], options);
      await expect.poll(() => running(mark)).toHaveLength(8);
      const tree = processTree(cli.child.pid ?? 0);
      expect(leftFolders(options)).toHaveLength(flags.length > 0 ? 8 : 0);
      await cli.stop('SIGKILL');
      await expect.poll(() => tree.filter(({ pid }) => processInfo(pid))).toEqual([]);
      expect(leftFolders(options)).toEqual([]);
      expect(existsSync('/trial')).toBe(false);
    });
  });
});

describe.runIf(process.platform === 'linux')('with no sandbox', () => {
  const withoutSandbox = (benchmark: object) => {
    const options = place(benchmark, false);
    return { ...options, env: { ...options.env, PATH: tempFolder() } };
  };

  it('a run with a folder refuses before it calls a model, and doctor gives the remedy', async () => {
    const options = withoutSandbox({ prompts: [{ text: 'true' }] });
    const asked = provider.asked.length;
    const { code, stderr } = await runCli(['run', 'benchmark.yaml'], options);
    expect([code, provider.asked.length]).toEqual([2, asked]);
    expect(stderr).toMatch(/needs a sandbox, and bubblewrap is not installed\. .*install.* bubblewrap/i);
    const { checks } = (await runCli(['doctor', '--json'], options)).json();
    expect(checks).toContainEqual(
      expect.objectContaining({ name: 'Sandbox', status: 'fail', fix: expect.stringMatching(/bubblewrap/) }),
    );
  });

  it('a run without a folder works', async () => {
    const options = withoutSandbox({
      shell: undefined,
      mocks: [{ tool: 'bash', result: 'mocked' }],
      prompts: prompts({ a: 'true' }),
    });
    expect(await outputs(options)).toEqual({ a: 'mocked' });
  });

  it('--no-sandbox runs it, and only on the command line', async () => {
    const options = withoutSandbox({ prompts: prompts({ a: 'echo $MOCK_KEY ran' }) });
    expect(await outputs(options, '--no-sandbox')).toEqual({ a: 'ran' });
    expect((await runCli(['run', 'benchmark.yaml', '--no-sandbox', '--queue'], options)).stderr).toMatch(
      /cannot be used with/,
    );
    expect(
      (await runCli(['run', 'benchmark.yaml'], withoutSandbox({ sandbox: false, prompts: [{ text: 'a' }] }))).stderr,
    ).toMatch(/sandbox/);
  });
});
