import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { shownPath } from '@/adapters/files/shown-path';
import { loadSettings } from '@/adapters/files/workspace';
import { messageOf } from '@/core/errors';
import { NO_MODEL } from '@/core/models/default-model';
import { splitModelName } from '@/core/models/model-name';
import { resolveProviders } from '@/core/models/providers';
import { rejectAt } from '@/core/yaml/reject-at';

/** Refuses a model that no provider serves, by its line if the file names it. */
export function checkModelNames(models: string[], file: string, { text, benchmark }: BenchmarkFile): void {
  const providers = [...resolveProviders(loadSettings(), process.env).keys()];
  for (const model of models) {
    try {
      splitModelName(model, providers);
    } catch (error) {
      if (model === NO_MODEL) throw error;
      const key = model === benchmark.model ? 'model' : benchmark.models.includes(model) ? 'models' : 'judge_model';
      if (key === 'judge_model' && model !== benchmark.judge_model) throw error;
      rejectAt(text, shownPath(file), [{ path: [key], message: messageOf(error) }]);
    }
  }
}
