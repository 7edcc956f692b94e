import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findDriver } from '@/adapters/agents/open-agent';
import { workspaceRoot } from '@/adapters/env';
import { dial, isInstalled, loginStatus } from '@/adapters/mcp/check-connector';
import { sandboxObstacle } from '@/adapters/sandbox/open-sandbox';
import { hiddenPaths, visibilityOf } from '@/adapters/sandbox/visible-paths';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { planTools } from '@/core/benchmarks/plan-tools';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import type { Connector } from '@/core/connectors/connector';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import { isLoginProblem, loginCommand } from '@/core/connectors/login';
import { resolveConnector } from '@/core/connectors/resolve-connector';
import { viewOf } from '@/core/connectors/view';
import { messageOf } from '@/core/errors';
import { plural } from '@/core/format/number';
import { splitModelName } from '@/core/models/model-name';
import { type Provider, resolveProviders } from '@/core/models/providers';
import { withOverrides } from '@/core/runs/run-variants';
import type { Settings } from '@/core/settings/settings';
import { type Check, type CheckResult, check, failure, fine, warning } from '@/core/system/check';

export interface ReadBenchmark {
  path: string;
  folder: string;
  benchmark: Benchmark;
}

const WHERE = 'wherever `skillgauge run` or a worker runs';

/** The variables of the providers that it calls. Throws for a model that no provider serves. */
function keysOf({ model, models, judge_model, proposer_model }: Benchmark, providers: Map<string, Provider>): string[] {
  return [...models, judge_model ?? model, proposer_model ?? model].flatMap(
    (name) => providers.get(splitModelName(name, [...providers.keys()]).provider)?.api_key_env ?? [],
  );
}

/** Only warnings: capturing needs no key, and this machine need not be the one that runs benchmarks. */
export function checkKeys(settings: Settings, benchmarks: ReadBenchmark[]): Promise<Check[]> {
  return check('Keys', 'Correct the providers.', () => {
    const providers = resolveProviders(settings, process.env);
    const present = new Set<string>();
    const pathsByProblem = new Map<string, Set<string>>();
    for (const { path, benchmark } of benchmarks) {
      const addProblem = (what: string): unknown =>
        pathsByProblem.set(what, (pathsByProblem.get(what) ?? new Set<string>()).add(path));
      try {
        for (const variable of keysOf(benchmark, providers)) {
          if (process.env[variable]?.trim()) present.add(variable);
          else addProblem(`${variable} is not set.`);
        }
        planTools(benchmark, settings.connectors, process.env);
      } catch (error) {
        addProblem(messageOf(error));
      }
    }
    if (pathsByProblem.size === 0)
      return fine(present.size > 0 ? `Set: ${[...present].join(', ')}` : 'No benchmark needs one');
    return [...pathsByProblem].map(([problem, [first, ...others]]) => {
      const paths = others.length > 0 ? `${first} and ${plural(others.length, 'other')}` : first;
      return warning(problem, `To run ${paths}, provide that ${WHERE}.`);
    });
  });
}

const DIAL_TIMEOUT_MS = 5000;

/** `target` is what `mcp login` takes for it. */
async function connectorProblems(
  name: string,
  connector: Connector,
  folder: string,
  target: string,
): Promise<CheckResult[]> {
  const { endpoint, missing, secrets } = resolveConnector(connector, process.env);
  if (missing.length > 0) return [warning(`${name} needs ${missing.join(', ')}.`, `Set that ${WHERE}.`)];
  if ('url' in endpoint) {
    // Only a server can say that it needs a login. One that would be sent a variable's value is not asked.
    const { problem } =
      secrets.length > 0 ? loginStatus(target, connector) : await dial(name, connector, folder, DIAL_TIMEOUT_MS);
    if (isLoginProblem(problem))
      return [warning(`${name} needs a login.`, `Run \`${loginCommand(target)}\` ${WHERE}.`)];
    return problem === null ? [] : [warning(`${name}: ${problem}`, 'Check its "url", and that the server is up.')];
  }
  const cwd = resolve(folder, endpoint.cwd);
  if (!existsSync(cwd)) return [failure(`${name}: there is no folder ${connector.cwd}.`, 'Correct its "cwd".')];
  if (isInstalled(endpoint.command, cwd, endpoint.env.PATH)) return [];
  const detail = errorRedactor(connector)(`${name}: the command "${connector.command}" was not found.`);
  return [failure(detail, 'Install it, or give its whole path in "command".')];
}

/** Starts none of them. */
export function checkConnectors(settings: Settings, benchmarks: ReadBenchmark[]): Promise<Check[]> {
  return check('Connectors', 'Correct the connector.', async () => {
    const results = await Promise.all([
      ...Object.entries(settings.connectors).map(([name, connector]) =>
        connectorProblems(name, connector, workspaceRoot(), name),
      ),
      ...benchmarks.flatMap(({ path, folder, benchmark }) =>
        benchmark.connectors.flatMap(({ name, connector }) =>
          connector ? [connectorProblems(`${name} in ${path}`, connector, folder, viewOf(name, connector).target)] : [],
        ),
      ),
    ]);
    const findings = results.flat();
    if (findings.length > 0) return findings;
    return fine(
      results.length > 0 ? `${plural(results.length, 'connector')}, with every command and variable found` : 'None',
    );
  });
}

/** Starts an empty sandbox, and results for each benchmark's agents without starting them. */
export function checkSandbox(settings: Settings, benchmarks: ReadBenchmark[]): Promise<Check[]> {
  return check('Sandbox', 'Correct "sandbox" in skillgauge.yaml.', async () => {
    const agentsOf = ({ benchmark }: ReadBenchmark): NonNullable<Benchmark['agents']> =>
      withOverrides(benchmark, {}).agents?.filter((agent) => agent !== BUILTIN) ?? [];
    const obstacle = await sandboxObstacle();
    if (obstacle) {
      const user = benchmarks.find(
        (read) => agentsOf(read).length > 0 || needsSandbox(read.benchmark, settings.connectors),
      );
      if (user) return failure(`${user.path} needs a sandbox, and ${obstacle.cause}.`, obstacle.remedy);
      return warning(`Benchmarks that run commands need a sandbox, and ${obstacle.cause}.`, obstacle.remedy);
    }
    visibilityOf(hiddenPaths([]), []);
    const missing = benchmarks.flatMap((read) =>
      agentsOf(read).flatMap((agent) => {
        try {
          findDriver(agent, read.folder, hiddenPaths([read.folder]));
          return [];
        } catch (error) {
          return warning(messageOf(error), `To run ${read.path}, provide that ${WHERE}.`);
        }
      }),
    );
    return missing.length > 0 ? missing : fine('Trials can run commands');
  });
}
