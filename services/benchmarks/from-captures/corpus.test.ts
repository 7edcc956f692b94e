import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { pg } from '@/db/client';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { requireCaptureRow } from '@/services/captures/query/capture-row';
import { runBenchmark } from '@/services/running/run-benchmark';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { calling } from '@/testing/scripted-reply';
import { useWorkshop } from '@/testing/workshop';
import { addPrompt, offerPrompt, previewPrompt } from './add-to-benchmark';
import { loadTurn } from './load-turn';

useTestDatabase();
const workshop = useWorkshop();

describeCorpus("a real team's failures", () => {
  it('each become a test that fails when the recorded calls are repeated, or say why not', async () => {
    const { root, actor } = workshop.open({}, '', '');
    await importPaths(
      actor,
      ['claude-code', 'codex'].map((folder) => corpusPath('sessions', folder)),
    );
    await refreshSessions(actor);
    const failures = await pg()`
      select id, agent, routine from captures where team = ${actor.team} and failure_kind is not null order by timestamp, id`;

    async function passes(file, calls) {
      workshop.agent = ({ messages }) => {
        const call = calls[messages.filter(({ role }) => role === 'tool').length];
        return call ? calling(call.name, JSON.stringify(call.arguments)) : 'Done.';
      };
      const run = await runBenchmark(actor, { file, confirm: false, models: ['simulated/simulated-medium'] });
      expect(run.status).toBe('complete');
      return run.passed;
    }

    const counts = { added: 0, with_history: 0, avoidable: 0 };
    const reasons = [];
    // Routine failures are many, so only some of them are tried, with every one of a sub-agent's.
    const tried = failures.filter(({ routine, agent }, at) => !routine || agent || at % 8 === 0);
    for (const { id, agent } of tried) {
      const choices = { path: `${id}.yaml` };
      const { obstacle } = await offerPrompt(actor, id);
      if (obstacle) {
        expect(obstacle).toMatch(agent ? /was not captured/ : /provider failed/);
        await expect(previewPrompt(actor, id, choices)).rejects.toThrow(obstacle);
        reasons.push(obstacle);
        continue;
      }
      const { added, warnings } = await previewPrompt(actor, id, choices);
      await addPrompt(actor, id, choices, added);
      const file = join(root, choices.path);
      const [prompt] = (await readBenchmarkFile(file)).benchmark.prompts;
      expect(prompt.text).not.toMatch(/^\s*<(?:command-|system-reminder|task-notification|environment_context)/);
      if (agent) expect(prompt.text).not.toBe(prompt.progress.find(({ assistant }) => assistant).assistant);
      if (prompt.text === 'yes') expect(prompt.history.at(-1)).toHaveProperty('assistant');
      expect(JSON.stringify(prompt.asserts)).not.toMatch(/Chunk ID|Wall time|Original token count/i);
      expect(JSON.stringify(prompt.history ?? []).length).toBeLessThan(16_000);
      counts.added++;
      if (prompt.history) counts.with_history++;

      const { tool_calls } = await loadTurn(await requireCaptureRow(actor, id, 'read'));
      expect(await passes(file, tool_calls), `${id}, repeated`).toBe(false);
      expect(await passes(file, []), `${id}, with nothing done`).toBe(false);
      const isAvoidable = !warnings.some((warning) => warning.startsWith('No recorded call'));
      const worked = tool_calls.filter(({ error }) => error === null);
      expect(await passes(file, worked), `${id}, without the failed calls`).toBe(isAvoidable);
      if (isAvoidable) counts.avoidable++;
    }
    expect(counts.added).toBeGreaterThan(reasons.length);
    expect(counts.with_history).toBeGreaterThan(counts.added / 2);
    expect(counts.avoidable).toBeGreaterThan(counts.added / 2);
  }, 600_000);
});
