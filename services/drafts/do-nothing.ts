import { workspaceRoot } from '@/adapters/env';
import { isSandboxOff, sandboxObstacle } from '@/adapters/sandbox/open-sandbox';
import { type OpenFolder, trialFolders } from '@/adapters/sandbox/trial-folder';
import { hiddenPaths } from '@/adapters/sandbox/visible-paths';
import type { AssertionSubject, Judge } from '@/core/benchmarks/assertions/assertion-kind';
import { checkAssertions } from '@/core/benchmarks/assertions/check-assertions';
import { type Benchmark, benchmarkSchema } from '@/core/benchmarks/benchmark';
import { planTools } from '@/core/benchmarks/plan-tools';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { hasFolder } from '@/core/benchmarks/trial-folder';
import { messageOf } from '@/core/errors';
import { RunStop } from '@/core/runs/run-stop';
import { subjectOf } from '@/core/runs/trial-record';
import { excerpt } from '@/core/text';

/** Commands that a model wrote and nobody has read run in a real sandbox or not at all. */
export async function hasSandbox(): Promise<boolean> {
  return !isSandboxOff() && (await sandboxObstacle()) === null;
}

/** Folders as the benchmark's trials get them, without the skill. `folder` is the benchmark's own. */
function foldersOf(benchmark: Benchmark, folder: string): OpenFolder {
  const workspace = workspaceRoot();
  return trialFolders({
    benchmark,
    skills: [],
    contents: new Map(),
    agent: { skills_folder: 'skills', paths: [] },
    plan: planTools(benchmark, {}, {}),
    folder,
    workspace,
    hidden: hiddenPaths([folder, workspace]),
    redact: (text) => text,
  });
}

const LIST_PROGRAMS = `echo "a POSIX shell with its usual tools;"
for name in bash python3 node npm git jq make gcc go ruby java sqlite3 zip pandoc soffice pdftotext ffmpeg; do
  if command -v "$name" >/dev/null; then echo "$name;"; fi
done
python3 -c 'import importlib.metadata as m; print("Python packages:", ", ".join(sorted({d.name for d in m.distributions()})) or "none")' 2>/dev/null || true`;

/** What a test's commands can use, so that the model writes none that fails for want of a program. */
export async function installedPrograms(folder: string, signal: AbortSignal): Promise<string> {
  const benchmark = benchmarkSchema.parse({ model: 'none', prompts: [{ text: 'None' }] });
  const opened = await foldersOf(benchmark, folder)(benchmark.prompts[0] as BenchmarkPrompt, signal);
  try {
    const { output } = await (await opened.finish('')).view.verify({ run: LIST_PROGRAMS });
    return excerpt(output, 3000);
  } finally {
    await opened.close();
  }
}

/**
 * Tries a task on an agent that says nothing and touches nothing. Null if it then fails, as it should, and else what
 * is wrong with it. The judge is asked only if every other assertion has passed.
 */
export async function faultWhenIdle(
  benchmark: Benchmark,
  prompt: BenchmarkPrompt,
  { folder, judge, signal }: { folder: string; judge: Judge; signal: AbortSignal },
): Promise<string | null> {
  const idle = subjectOf({ turns: prompt.turns, exchanges: [], tool_calls: [], duration_ms: 0, cost_usd: 0 });

  async function check(subject: AssertionSubject): Promise<string | null> {
    for (const isJudged of [false, true]) {
      const asserts = prompt.asserts.filter(({ type }) => (type === 'rubric') === isJudged);
      const results = await checkAssertions(asserts, subject, judge);
      signal.throwIfAborted();
      if (results.some(({ passed }) => passed === false)) return null;
      const unscored = results.find(({ passed }) => passed === null);
      if (unscored) throw new RunStop('error', `The task ${prompt.id} could not be checked: ${unscored.actual}`);
    }
    return 'It passes when the agent does nothing.';
  }

  if (!hasFolder(benchmark, prompt, {})) return check(idle);
  const opened = await foldersOf(benchmark, folder)(prompt, signal).catch(messageOf);
  if (typeof opened === 'string') {
    signal.throwIfAborted();
    return `Its folder could not be prepared: ${excerpt(opened, 500)}`;
  }
  try {
    const { changes, view } = await opened.finish('');
    return await check({ ...idle, file_changes: changes, folder: view });
  } finally {
    await opened.close();
  }
}
