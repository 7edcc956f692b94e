import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { escapeRegExp } from '@/core/text';
import { type RunningCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const tutorial = readFileSync(packagePath('docs', 'tutorial.md'), 'utf8').replaceAll('\r\n', '\n');
/** The numbered steps. The sections around them install Skillgauge, and call a real provider. */
const page = tutorial
  .split(/^(?=## )/m)
  .filter((section) => /^## \d/.test(section))
  .join('');
const steps = [...page.matchAll(/```sh\n([^`]*)```\n\n```text\n(.*?)\n```/gs)].map(([, commands = '', shown = '']) => ({
  commands,
  shown,
}));

/** Each shown line starts a line of the output, in that order. `…` is anything, and so is the width of a space. */
function patternOf(shown: string): RegExp {
  const escaped = escapeRegExp(shown);
  return new RegExp(`^${escaped.replace(/ *… */g, '.*').replace(/ +/g, ' +').replaceAll('\n', '[^]*?^')}`, 'm');
}

function terminal(cwd: string, args: string[] = []): RunningCli {
  const bin = tempFolder();
  symlinkSync(packagePath('dist', 'skillgauge.js'), join(bin, 'skillgauge'));
  const HOME = tempFolder({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const shell = startCli(args, { program: 'sh', cwd, env: { HOME, PATH: bin + delimiter + process.env.PATH } });
  onTestFinished(async () => void (await shell.stop('SIGTERM')));
  return shell;
}

test('the commands of the tutorial show what it says', { timeout: 600_000 }, async () => {
  expect(steps.length).toBeGreaterThan(1);
  expect(steps).toHaveLength(page.split('```sh').length - 1);
  const [start, ...rest] = steps;
  const folder = tempFolder();
  const demo = terminal(folder, [
    '-c',
    `${start?.commands.replace(/^skillgauge.*/m, 'exec $& --port 0 --proxy-port 0')}`,
  ]);
  const [, port = '', gatewayPort = ''] = await demo.waitFor(/Dashboard +\S+:(\d+)\s+Gateway +\S+:(\d+)\n/);
  const shell = terminal(folder);
  // A reader has the usual ports, and pastes the proposal's id.
  const asTyped = (text: string): string =>
    text
      .replace(':4700', `:${port}`)
      .replace(':4701', `:${gatewayPort}`)
      .replace(/\bID\b/, shell.output().match(/\/proposals\/(\S+)/)?.[1] ?? 'ID');
  expect(demo.output()).toMatch(patternOf(asTyped(start?.shown ?? '')));

  async function type(commands: string): Promise<{ output: string; code: number }> {
    const mark = `step ${shell.output().length}`;
    shell.child.stdin.write(`echo "${mark}"; {\n${asTyped(commands)}} 2>&1 </dev/null; echo "end of ${mark}: $?"\n`);
    const [, output = '', code] = await shell.waitFor(new RegExp(`${mark}\n([^]*)end of ${mark}: (\\d+)\n`));
    return { output, code: Number(code) };
  }

  for (const { commands, shown } of rest) {
    // The gateway stores a call a moment after it has answered.
    if (commands.includes(' costs '))
      await expect.poll(async () => (await type(commands)).output).toMatch(patternOf(shown));
    const { output, code } = await type(commands);
    expect(output, commands).toMatch(patternOf(asTyped(shown)));
    expect(code, commands).toBe(Number(commands.match(/# exits (\d)/)?.[1] ?? 0));
  }
});
