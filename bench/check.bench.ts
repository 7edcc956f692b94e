import { runCli } from '@/testing/run-cli';
import { type SkillRepository, skillRepository, topicSkill } from '@/testing/skill-repository';
import { interleave, type Row, seconds } from './frame/results';

const ROUNDS = 5;

/** None of these checks has a benchmark to run, so nothing need answer at the provider's address. */
export async function* run(): AsyncIterable<Row> {
  for (const count of [25, 500]) {
    const open = (): SkillRepository => skillRepository(count, 'http://127.0.0.1:9/v1');
    const [same, added] = [open(), open()];
    added.write({ 'skills/violins/SKILL.md': topicSkill('violins') });
    const time =
      (cwd: string, ...args: string[]) =>
      (): Promise<number> =>
        seconds(async () => {
          const { code, stderr } = await runCli(args, { cwd, built: true });
          if (code !== 0) throw new Error(stderr);
        });
    const { start, ...checks } = await interleave(ROUNDS, {
      start: time(same.folder, '--version'),
      'nothing changed': time(same.folder, 'check', '--against', 'main'),
      'one skill added': time(added.folder, 'check', '--against', 'main'),
    });
    for (const [change, wall] of Object.entries(checks)) {
      const [ours, peer] = [`${wall.toFixed(2)} s`, `--version ${start.toFixed(2)} s`];
      yield { work: `check, ${count} skills, ${change}`, ours, peer, ratio: `${(wall / start).toFixed(1)}×` };
    }
  }
}
