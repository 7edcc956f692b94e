import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const skills = (cwd, ...args) => runCli(['skills', ...args], { cwd, env: { DATABASE_URL: database.url } });

it('adds, lists and diffs skills', async () => {
  const cwd = tempFolder({ '.claude/skills/shop/SKILL.md': '# shop\nCounts the products.\n' });
  expect((await skills(cwd, 'add', '.')).stdout).toMatch(/shop +v1 +new/);
  writeFileSync(join(cwd, '.claude/skills/shop/SKILL.md'), '# shop\r\nCounts the \u001b[2Jorders.\r\n');
  expect((await skills(cwd, 'add', '.')).stdout).toMatch(/shop +v2 +was v1/);

  expect((await skills(cwd, 'list', '--json')).json()).toMatchObject([{ name: 'shop', version: 2 }]);
  expect((await skills(cwd, 'diff', 'shop', 'v1', '2')).stdout).toContain(
    ' # shop\n-Counts the products.\n+Counts the \\u001b[2Jorders.',
  );
  expect((await skills(cwd, 'show', 'shop', 'v1')).stdout).toBe('# shop\nCounts the products.\n');
  expect(await skills(cwd, 'diff', 'shop', 'v1', 'v9')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('v1 to v2'),
  });
});

it('warns of two skills with one name, and goes on past one that it cannot read', async () => {
  const cwd = tempFolder({ 'a/SKILL.md': '# twin\nOne.', 'b/SKILL.md': '', 'c/SKILL.md': '# twin\nTwo.' });
  const result = await skills(cwd, 'add', '.', '--team', 'twins', '--json');
  expect(result.code).toBe(1);
  expect(result.json()).toMatchObject({
    skills: [{ name: 'twin' }, { name: 'twin-c' }],
    rejected: [{ file: 'b/SKILL.md' }],
  });
  expect(result.stderr).toMatch(/two files have the skill name "twin".*a\/SKILL.md.*c\/SKILL.md/);
});

it('lints with no database, and exits 1 on errors only', async () => {
  const cwd = tempFolder({
    'good/SKILL.md': '---\r\nname: good\r\ndescription: Counts.\r\n---\r\nCount.\r\n',
    'bad/SKILL.md': '---\nname: Bad\ndescription: Counts.\n---\nCount.\n',
  });
  const lint = (...args) => runCli(['skills', 'lint', ...args], { cwd, env: { DATABASE_URL: 'unusable' } });
  expect(await lint('good')).toMatchObject({ code: 0, stdout: expect.stringContaining('good/SKILL.md:1: warning') });
  const bad = await lint('.', '--json');
  expect(bad.code).toBe(1);
  expect(bad.json().findings[0]).toMatchObject({
    file: 'bad/SKILL.md',
    line: 2,
    rule: 'name-format',
    fix: 'Write "name: bad".',
  });
});
