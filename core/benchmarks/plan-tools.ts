import type { Connector, Registry } from '@/core/connectors/connector';
import { type Endpoint, resolveConnector } from '@/core/connectors/resolve-connector';
import type { Environment } from '@/core/connectors/variables';
import { SkillgaugeError } from '@/core/errors';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import type { Secret } from '@/core/secrets/redact-values';
import type { Mock } from '@/core/tools/mock';
import type { SkillVariables } from '@/core/tools/request-policy';
import { isFullyMocked } from '@/core/tools/with-mocks';
import type { Benchmark } from './benchmark';

export interface ToolPlan {
  /** One for each of the benchmark's skills. */
  variables: SkillVariables[];
  /** The connectors to open, which leaves out those that mocks stand in for. */
  servers: { name: string; endpoint: Endpoint; inline: boolean; per_trial: boolean }[];
  secrets: Secret[];
}

/** Works out what a benchmark's tools need, and names everything that is missing at once. */
export function planTools(benchmark: Benchmark, workspace: Registry, env: Environment): ToolPlan {
  const missing: string[] = [];
  const offline = benchmark.prompts.every(({ mocks }) => isFullyMocked(HTTP_REQUEST, [...mocks, ...benchmark.mocks]));
  const variables = benchmark.skills.map((skill) => {
    const values = new Map<string, string>();
    for (const name of skill.env) {
      // CI systems pass a secret that does not exist as an empty value, and a pasted one often ends in a newline.
      const value = env[name]?.trim();
      if (value) values.set(name, value);
      else if (!offline) missing.push(`${name} (for the skill ${skill.name ?? skill.path})`);
    }
    return values;
  });

  const mocks = [...benchmark.mocks, ...benchmark.prompts.flatMap((prompt) => prompt.mocks)];
  const servers = benchmark.connectors
    .filter(({ name }) => !isStoodInFor(name, mocks))
    .map(({ name, connector }) => {
      const definition = connector ?? workspaceConnector(name, workspace);
      const { endpoint, missing: unset } = resolveConnector(definition, env);
      missing.push(...unset.map((variable) => `${variable} (for the connector ${name})`));
      return { name, endpoint, inline: connector !== null, per_trial: definition.per_trial === true };
    });

  if (missing.length > 0) {
    const advice = 'Set each one where the benchmark runs, or add mocks for the tools that use it.';
    throw new SkillgaugeError(
      'invalid',
      `The benchmark needs variables that are not set: ${missing.join(', ')}. ${advice}`,
    );
  }
  return { variables, servers, secrets: secretsOf(benchmark, workspace, env) };
}

/** The values that a benchmark's results must not show, as far as `env` has them. */
export function secretsOf({ skills, connectors }: Benchmark, workspace: Registry, env: Environment): Secret[] {
  return [
    ...skills.flatMap((skill) => skill.env.flatMap((name) => (env[name] ? { name, value: env[name] } : []))),
    ...connectors.flatMap(({ name, connector }) => resolveConnector(connector ?? workspace[name] ?? {}, env).secrets),
  ];
}

export function isStoodInFor(connector: string, mocks: Mock[]): boolean {
  const own = mocks.filter((mock) => mock.connector === connector);
  return own.length > 0 && !own.some((mock) => mock.passthrough);
}

function workspaceConnector(name: string, workspace: Registry): Connector {
  const connector = Object.hasOwn(workspace, name) && workspace[name];
  if (connector) return connector;
  const known = Object.keys(workspace).join(', ') || 'none';
  throw new SkillgaugeError(
    'invalid',
    `skillgauge.yaml has no connector "${name}" (it has: ${known}). Add it there, or define it in the benchmark.`,
  );
}
