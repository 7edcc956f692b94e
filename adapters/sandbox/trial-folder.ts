import { join, resolve } from 'node:path';
import type { Agent } from '@/core/agents/agent';
import { isBuiltin } from '@/core/agents/agent-choice';
import type { FolderView } from '@/core/benchmarks/assertions/assertion-kind';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { type InputFile, placeFiles } from '@/core/benchmarks/input-files';
import type { ToolPlan } from '@/core/benchmarks/plan-tools';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { DEFAULT_DISK_MB, DEFAULT_MEMORY_MB, DEFAULT_TRIAL_SECONDS, hasShell } from '@/core/benchmarks/trial-folder';
import { SkillgaugeError } from '@/core/errors';
import { type FileChanges, withoutSecrets } from '@/core/records/file-changes';
import { NETWORK } from '@/core/records/tool-names';
import { type CommandResult, type SandboxFile, shellCommand } from '@/core/sandbox/sandbox';
import type { Redact } from '@/core/secrets/redact-values';
import type { SkillSnapshot } from '@/core/skills/skill';
import { skillFolderName } from '@/core/skills/skill-file';
import { DAY_MS } from '@/core/time/time';
import { folderTools } from '@/core/tools/folder-tools';
import { sharedOrigins } from '@/core/tools/request-policy';
import type { ToolSource } from '@/core/tools/tool-source';
import type { TrialOptions } from '@/core/tools/toolbox';
import { locateProgram, type Program } from './locate-program';
import { type OpenSandbox, openSandbox } from './open-sandbox';
import { unseenProgram, visibilityOf } from './visible-paths';

/** What all the folders of one run are made from. */
export interface FolderSources extends Pick<TrialOptions, 'refuse'> {
  benchmark: Benchmark;
  skills: SkillSnapshot[];
  /** The pinned files, by hash. */
  contents: ReadonlyMap<string, Uint8Array>;
  agent: Pick<Agent, 'skills_folder' | 'paths'>;
  plan: ToolPlan;
  /** Where the scripts of the benchmark's own connectors, and of the workspace's, are found. */
  folder: string;
  workspace: string;
  hidden: string[];
  redact: Redact;
}

export interface TrialFolder {
  sandbox: OpenSandbox;
  /** The shell and file tools, and the connectors that were started in it. */
  sources: ToolSource[];
  /** Ends what the agent left running, and says what it changed. Only then may assertions look. */
  finish(reply: string): Promise<{ changes: FileChanges; view: FolderView }>;
  close(): Promise<void>;
}

/** Throws if `setup` fails or a connector does not start. */
export type OpenFolder = (prompt: BenchmarkPrompt, signal: AbortSignal) => Promise<TrialFolder>;

const OUTPUT_KEPT = 20_000;

/** A pipe whose reader stops early. That kills the command before it, by chance, though nothing has gone wrong. */
const ENDS_EARLY =
  /(?<!\|)\|&?\s*(?:head\b|(?:[ef]?grep|rg)\b[^|;&\n]*\s-(?:[a-z]*[qml]|-quiet|-max-count))|\byes\b[^|\n]*\|/i;

/** Left to itself, a shell would count only the last of several commands, and only the last of a pipeline. */
function strictScript(script: string): string {
  const pipes = ENDS_EARLY.test(script) ? '' : '(set -o pipefail) 2>/dev/null && set -o pipefail; ';
  return `${pipes}set -e; ${script}`;
}

type PerTrialServer = Program & { name: string; env: Record<string, string> };

function perTrialServers({ plan, folder, workspace, hidden }: FolderSources): PerTrialServer[] {
  return plan.servers.flatMap(({ name, endpoint, inline, per_trial }) => {
    if (!per_trial || 'url' in endpoint) return [];
    const cwd = resolve(inline ? folder : workspace, endpoint.cwd);
    const program = locateProgram([endpoint.command, ...endpoint.args], cwd, hidden);
    if (program) return { ...program, name, env: endpoint.env };
    throw new SkillgaugeError(
      'not_found',
      `The command "${endpoint.command}" of the connector "${name}" was not found.`,
    );
  });
}

/** Throws if a program that every trial needs is missing. */
export function trialFolders(sources: FolderSources): OpenFolder {
  const { benchmark, agent, plan, redact, refuse } = sources;
  const { trial_timeout_seconds = DEFAULT_TRIAL_SECONDS, max_disk_mb = DEFAULT_DISK_MB } = benchmark;
  const servers = perTrialServers(sources);
  const visibility = visibilityOf(sources.hidden, [...agent.paths, ...servers.flatMap(({ paths }) => paths)]);
  const values = Object.fromEntries(plan.variables.flatMap((variables) => [...variables]));
  const network = {
    hosts: [...benchmark.allow_hosts, ...sharedOrigins(plan.variables)],
    refuse:
      refuse &&
      ((method: string) => refuse({ name: NETWORK, arguments: {}, read_only: method === 'GET' || method === 'HEAD' })),
  };

  const filesOf = (copies: InputFile[] = []): SandboxFile[] =>
    placeFiles(copies, benchmark.pinned_files).map((file) => ({
      ...file,
      content: file.content ?? sources.contents.get(file.hash) ?? '',
    }));

  return async (prompt, signal) => {
    const sandbox = await openSandbox({
      visibility,
      network,
      disk_bytes: max_disk_mb * 2 ** 20,
      memory_bytes: (benchmark.max_memory_mb ?? DEFAULT_MEMORY_MB) * 2 ** 20,
      variables: ({ home }) => ({ ...values, SKILLS_DIR: join(home, agent.skills_folder) }),
    });
    const skillsFolder = join(sandbox.home, agent.skills_folder);
    const replyFile = join(sandbox.root, 'reply.txt');
    const connectors: ToolSource[] = [];

    async function runScript(script: string, env?: Record<string, string>): Promise<CommandResult> {
      const timeUp = AbortSignal.timeout(trial_timeout_seconds * 1000);
      const result = await sandbox.run(
        shellCommand(strictScript(script)),
        { env, kept_bytes: OUTPUT_KEPT },
        AbortSignal.any([signal, timeUp]),
      );
      const limit = timeUp.aborted ? `it ran past trial_timeout_seconds (${trial_timeout_seconds})` : result.limit;
      const [, missing] = (result.code !== 0 && /([\w.+-]+): (?:command )?not found$/m.exec(result.output)) || [];
      const remedy = missing && unseenProgram(missing, visibility);
      return { ...result, output: redact(remedy ? `${result.output.trimEnd()}\n${remedy}` : result.output), limit };
    }

    async function prepare(): Promise<void> {
      const skillFiles = sources.skills.flatMap(({ name, files }) =>
        files.map((file) => ({ ...file, path: join(skillsFolder, skillFolderName(name), file.path) })),
      );
      await sandbox.write([...skillFiles, ...filesOf([...(benchmark.files ?? []), ...(prompt.files ?? [])])]);
      // Every trial of a day then gets the same from `ls -l`, and so can be replayed past it.
      await sandbox.setTimes(Math.floor(Date.now() / DAY_MS) * DAY_MS);
      for (const script of [benchmark.setup, prompt.setup]) {
        const { code = 0, output = '', limit = null } = script === undefined ? {} : await runScript(script);
        const reason = limit ?? `exit code ${code}`;
        if (code !== 0) throw new Error(`"setup" failed (${reason}): ${output.trim().slice(-400).toWellFormed()}`);
      }
      await sandbox.mark();
      for (const { name, command, env } of servers) {
        const { openConnector } = await import('@/adapters/mcp/open-connector');
        const endpoint = { command: command[0] ?? '', args: command.slice(1), cwd: '.', env };
        connectors.push(await openConnector({ name, endpoint, server: await sandbox.start(command, env) }, redact));
      }
    }

    async function close(): Promise<void> {
      await sandbox.close();
      await Promise.allSettled(connectors.map((connector) => connector.close?.()));
    }

    await prepare().catch(async (error: unknown) => {
      await close();
      throw error;
    });
    // A client's own tools go by the same names, which no connector's may then have.
    const shell = hasShell(benchmark, prompt) || !isBuiltin(benchmark);
    return {
      sandbox,
      sources: [...(shell ? [folderTools(sandbox, skillsFolder, benchmark.max_result_chars)] : []), ...connectors],
      async finish(reply) {
        await sandbox.endProcesses();
        const view: FolderView = {
          read: sandbox.read,
          async verify({ run, files }) {
            await sandbox.write([...filesOf(files), { path: replyFile, content: reply }], true);
            return runScript(run, { REPLY_FILE: replyFile });
          },
        };
        return { changes: withoutSecrets(await sandbox.changes(), redact), view };
      },
      close,
    };
  };
}
