import { workspaceRoot } from '@/adapters/env';
import { attachedTo, connectorListing } from '@/core/benchmarks/attached';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { planTools, type ToolPlan } from '@/core/benchmarks/plan-tools';
import type { Connector, Load } from '@/core/connectors/connector';
import type { Environment } from '@/core/connectors/variables';
import { SkillgaugeError } from '@/core/errors';
import { createRedactor, type Redact } from '@/core/secrets/redact-values';
import type { SkillSnapshot } from '@/core/skills/skill';
import { runCodeTool } from '@/core/tools/code-listing';
import type { CodeSandbox } from '@/core/tools/code-sandbox';
import { codeTools } from '@/core/tools/code-tools';
import { type CombinedSource, combineSources } from '@/core/tools/combine-sources';
import { deferTools, SEARCH_TOOL } from '@/core/tools/defer-tools';
import { guardTools } from '@/core/tools/guard-tools';
import { readSkillTool } from '@/core/tools/read-skill';
import { createRequestPolicy } from '@/core/tools/request-policy';
import { listingAmong, skillListing } from '@/core/tools/skill-listing';
import type { ToolSource } from '@/core/tools/tool-source';
import type { Toolbox, TrialOptions, TrialTools } from '@/core/tools/toolbox';
import { withMocks } from '@/core/tools/with-mocks';
import { httpRequestTool } from './http-request';

export interface OpenToolsOptions {
  benchmark: Benchmark;
  /** In the order of `benchmark.skills`; empty for the baseline without skills. */
  skills: SkillSnapshot[];
  /** The workspace's, by name. */
  connectors: Readonly<Record<string, Connector>>;
  env: Environment;
  /** The benchmark's folder, where its inline connectors run. */
  folder: string;
  /** Where the workspace's connectors run. */
  workspace?: string;
  /** The agent is a program, which decides for itself when to load a tool, so none is deferred. */
  for_program?: boolean;
}

const sandbox: CodeSandbox = async (run) => (await import('@/adapters/code/run-code')).runCode(run);

/** Throws, with nothing left running, if a variable is missing or a connector does not answer. */
export async function openTools(options: OpenToolsOptions): Promise<Toolbox> {
  const { benchmark, skills } = options;
  const plan = planTools(benchmark, options.connectors, options.env);
  const redact = createRedactor(plan.secrets);
  const connected = attachedTo(benchmark, options.connectors);
  const loadedAs = (wanted: Load): Set<string> =>
    new Set(connected.flatMap(({ name, load }) => (load === wanted ? name : [])));
  const deferred = options.for_program ? new Set<string>() : loadedAs('deferred');
  const coded = loadedAs('code');
  const perTrial = [...(deferred.size > 0 ? [SEARCH_TOOL] : []), ...(coded.size > 0 ? [runCodeTool([])] : [])];
  const shared = [
    readSkillTool(skills),
    // Each trial answers its own searches and code. This holds the names, in case a server has such a tool too.
    { ...combineSources([]), tools: perTrial },
    httpRequestTool(createRequestPolicy(plan.variables, benchmark.allow_hosts), redact),
    ...(await openServers(plan, options, redact)),
  ];
  const real = combineSources(shared);
  const close = async (): Promise<void> => real.close?.();
  const ambiguity = findAmbiguousName(benchmark, real);
  if (ambiguity !== null) {
    await close();
    throw new SkillgaugeError('invalid', ambiguity);
  }

  const attached = new Set(benchmark.connectors.map(({ name }) => name));
  const { tool_timeout_seconds: timeout_seconds, max_result_chars } = benchmark;
  const declared = benchmark.skills.map(({ env }) => env);
  return {
    skill_listing: redact(skillListing(skills, declared)),
    routing_listing: benchmark.sibling_skills && redact(listingAmong(skills, declared, benchmark.sibling_skills)),
    connector_listing: redact(connectorListing(connected)),
    forTrial({ mocks = [], sources = [], ...hooks }: TrialOptions = {}): TrialTools {
      // A baseline without connectors goes without their stand-ins too.
      const active = [...mocks, ...benchmark.mocks].filter(({ connector }) => !connector || attached.has(connector));
      const all = sources.length === 0 ? real : combineSources([...shared, ...sources]);
      const tools = deferTools(withMocks(all, active, redact), deferred);
      const limits = { redact, timeout_seconds, max_result_chars };
      return codeTools(guardTools(tools, { ...limits, ...hooks }), { ...limits, servers: coded, sandbox });
    },
    redact,
    close,
  };
}

async function openServers(plan: ToolPlan, options: OpenToolsOptions, redact: Redact): Promise<ToolSource[]> {
  const servers = plan.servers.filter(({ per_trial }) => !per_trial);
  if (servers.length === 0) return [];
  // The SDK takes longer to load than a small benchmark takes to run.
  const { openConnector } = await import('@/adapters/mcp/open-connector');
  const attempts = await Promise.allSettled(
    servers.map(({ name, endpoint, inline }) =>
      openConnector(
        { name, endpoint, folder: inline ? options.folder : (options.workspace ?? workspaceRoot()) },
        redact,
      ),
    ),
  );
  const opened = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
  const failed = attempts.find((attempt) => attempt.status === 'rejected');
  if (failed === undefined) return opened;
  await combineSources(opened).close?.();
  throw failed.reason;
}

/** No call is ever made under a name that connectors share, so `tool_not_called` would pass whatever happened. */
function findAmbiguousName(benchmark: Benchmark, { renamed }: CombinedSource): string | null {
  if (renamed.size === 0) return null;
  const uses = [...benchmark.mocks, ...benchmark.prompts.flatMap(({ asserts, mocks }) => [...asserts, ...mocks])];
  const names = uses.flatMap((use) => ('tools' in use ? use.tools : 'tool' in use ? (use.tool ?? []) : []));
  const name = names.find((candidate) => renamed.has(candidate));
  if (name === undefined) return null;
  return `Several connectors have a tool "${name}". In assertions and mocks, write ${renamed.get(name)?.join(' or ')}.`;
}
