import { loadSettings } from '@/adapters/files/workspace';
import { isSandboxOff } from '@/adapters/sandbox/open-sandbox';
import { hiddenPaths, unseenProgram, visibilityOf } from '@/adapters/sandbox/visible-paths';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import type { SkillSnapshot } from '@/core/skills/skill';

/** Under another Python than the user's, a script fails for want of a package, and it looks like the agent's fault. */
export function pythonWarnings(benchmark: Benchmark, skills: SkillSnapshot[]): string[] {
  const hasScripts = skills.some(({ files }) => files.some(({ path }) => path.endsWith('.py')));
  if (!hasScripts || isSandboxOff() || !needsSandbox(benchmark, loadSettings().connectors)) return [];
  const warning = unseenProgram('python3', visibilityOf(hiddenPaths([]), []));
  return warning ? [warning] : [];
}
