import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import which from 'which';
import { workspaceRoot } from '@/adapters/files/workspace';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { Connector } from '@/core/connectors/connector';
import { resolveConnector } from '@/core/connectors/resolve-connector';
import { messageOf } from '@/core/errors';
import { plural } from '@/core/format/number';
import { splitModelName } from '@/core/models/model-name';
import { resolveProviders } from '@/core/settings/providers';
import type { Settings } from '@/core/settings/settings';
import { type Check, check, type Finding, failure, fine, warning } from '@/core/system/check';
import { planTools } from '@/core/tools/plan-tools';

export interface ReadBenchmark {
  path: string;
  folder: string;
  benchmark: Benchmark;
}

const WHERE = 'in the environment of `skillgauge run` and of the workers';

export function modelsOf({ models, judge_model }: Benchmark): string[] {
  return judge_model ? [...models, judge_model] : models;
}

/** Only a warning: capturing needs no key, and this machine need not be the one that runs benchmarks. */
export function checkKeys(settings: Settings, benchmarks: ReadBenchmark[]): Promise<Check[]> {
  return check('Keys', 'Correct the model in the benchmark that names it.', () => {
    const providers = resolveProviders(settings, process.env);
    const needed = new Map<string, Set<string>>();
    const findings: Finding[] = [];
    for (const { path, benchmark } of benchmarks) {
      for (const model of [...modelsOf(benchmark), benchmark.proposer_model ?? benchmark.model]) {
        const variable = providers.get(splitModelName(model, [...providers.keys()]).provider)?.api_key_env;
        if (variable) needed.set(variable, (needed.get(variable) ?? new Set<string>()).add(path));
      }
      try {
        planTools(benchmark, settings.connectors, process.env);
      } catch (error) {
        findings.push(warning(`${path}: ${messageOf(error)}`, 'Until then, this benchmark cannot run here.'));
      }
    }
    for (const [variable, [first, ...others]] of needed) {
      if (process.env[variable]?.trim()) continue;
      const users = others.length > 0 ? `${first} and ${plural(others.length, 'other')} need` : `${first} needs`;
      findings.push(warning(`${variable} is not set, and ${users} it.`, `Set it ${WHERE}.`));
    }
    if (findings.length > 0) return findings;
    return fine(needed.size > 0 ? `Set: ${[...needed.keys()].join(', ')}` : 'No benchmark needs one');
  });
}

async function troubleOf(name: string, connector: Connector, folder: string): Promise<Finding[]> {
  const { endpoint, missing } = resolveConnector(connector, process.env);
  if (missing.length > 0) return [warning(`${name} needs ${missing.join(', ')}.`, `Set that ${WHERE}.`)];
  if ('url' in endpoint) return [];
  const cwd = resolve(folder, endpoint.cwd);
  if (!existsSync(cwd)) return [failure(`${name}: there is no folder ${connector.cwd}.`, 'Correct its "cwd".')];
  const { command, env } = endpoint;
  if (await which(basename(command) === command ? command : resolve(cwd, command), { path: env.PATH, nothrow: true }))
    return [];
  return [
    failure(
      `${name}: the command "${connector.command}" was not found.`,
      'Install it, or give its whole path in "command".',
    ),
  ];
}

/** Starts none of them, and calls none. */
export function checkConnectors(settings: Settings, benchmarks: ReadBenchmark[]): Promise<Check[]> {
  return check('Connectors', 'Correct the connector.', async () => {
    const looks = [
      ...Object.entries(settings.connectors).map(([name, connector]) => troubleOf(name, connector, workspaceRoot())),
      ...benchmarks.flatMap(({ path, folder, benchmark }) =>
        benchmark.connectors.flatMap(({ name, connector }) =>
          connector ? troubleOf(`${name} in ${path}`, connector, folder) : [],
        ),
      ),
    ];
    const findings = (await Promise.all(looks)).flat();
    if (findings.length > 0) return findings;
    return fine(
      looks.length > 0 ? `${plural(looks.length, 'connector')}, with every command and variable found` : 'None',
    );
  });
}
