import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const compare = (...args) => runCli(['compare', ...args], { env: { DATABASE_URL: database.url } });

/** Ten prompts that each pass `passed` of 1,000 assertions. */
function tenPrompts(run, version, passed, tokens) {
  const assertions = Array.from({ length: 1000 }, (_, index) => ({
    type: 'check',
    value: `${index}`,
    passed: index < passed,
  }));
  const skills = [{ name: 'catalogue', version }];
  return Array.from({ length: 10 }, (_, index) =>
    chatRecord({ run, prompt: `p${index}`, replyModel: 'own', tokens: [tokens, 0], assertions, skills }),
  );
}

const odd = (run, passed, rest = {}) =>
  chatRecord({ run, prompt: '\u001b[2J| <img> `@all`', assertions: [{ type: 'check', passed }], ...rest });

beforeAll(async () => {
  const runs = [
    ...tenPrompts('v3', 3, 853, 1245),
    ...tenPrompts('v4', 4, 921, 1422),
    odd('passes', true),
    odd('fails', false),
  ];
  await storedIds(teamActor(), [
    ...runs,
    odd('cut', false),
    odd('cut', false, { trial: 2, errored: 'Overloaded' }),
    odd('twin', true),
  ]);
  await storedIds(teamActor(), [odd('twin', true)]);
});

describe('skillgauge compare', () => {
  it('reports the figures and ends with the verdict', async () => {
    const { code, stdout } = await compare('v3', 'v4');
    expect(stdout).toMatch(/Score +85\.3 → 92\.1 \(\+6\.8; 95% interval \+6\.8 to \+6\.8; p = 0\.002\)/);
    expect(stdout).toMatch(/Tokens per run +12,450 → 14,220 \(\+14\.2%/);
    expect(stdout).toMatch(/Efficiency +0\.48/);
    expect(stdout).toContain('Skill catalogue: v3 → v4');
    expect(stdout).toContain('Acceptable: the score rose 6.8 points, but tokens rose 14.2%.');
    expect(code).toBe(0);
  });

  it('exits 1 on a regression', async () => {
    const result = await compare('v4', 'v3', '--json');
    expect(result.json()).toMatchObject({
      verdict: 'regressed',
      score_delta: -6.8,
      efficiency: null,
      prompts: Array(10).fill({ change: 'worse' }),
    });
    expect(result.code).toBe(1);
  });

  it.each([
    ['no shared prompt', 'v3', 'no scored prompt in common'],
    ['an incomplete run', 'cut', 'is incomplete'],
    ['an unknown run', 'nowhere', 'There is no run "nowhere"'],
    ['an ambiguous name', 'twin', 'Several teams have a run named "twin"'],
  ])('exits 2 with %s', async (_, candidate, message) => {
    const { code, stdout, stderr } = await compare('passes', candidate);
    expect(stdout + stderr).toContain(message);
    expect(code).toBe(2);
  });

  it('says why imported runs cannot be confirmed, and keeps their text inert', async () => {
    const file = join(tempFolder(), 'reports', 'verdict.md');
    const { code, stdout } = await compare('passes', 'fails', '--confirm', '--markdown', file);
    expect(stdout).toContain('imported as results only');
    expect(stdout).not.toContain('\u001b');
    expect(readFileSync(file, 'utf8')).toContain("| `\\u001b[2J¦ <img> '@all'` | newly failing (unconfirmed) |");
    expect(code).toBe(0);
  });
});
