import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import which from 'which';
import { locateProgram, type Program } from '@/adapters/sandbox/locate-program';
import { openSandbox } from '@/adapters/sandbox/open-sandbox';
import { visibilityOf } from '@/adapters/sandbox/visible-paths';
import type { CodingClient } from '@/core/agents/coding-client';
import { standardCalls } from '@/core/agents/standard-calls';
import { SkillgaugeError } from '@/core/errors';
import { asObject, asText, tryParseJson } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { excerpt } from '@/core/text';
import type { Driver } from './program-agent';

const VERSION_MS = 60_000;

/** Throws if the client, or a program that it needs, is not installed. */
export function locateClient(client: CodingClient, hidden: string[]): Program {
  const program = locateProgram([client.program], '/', hidden);
  if (program === null) {
    const remedy = `Install it with: npm install -g ${client.package}`;
    throw new SkillgaugeError('not_found', `The agent ${client.name} needs "${client.program}" on the PATH. ${remedy}`);
  }
  const path = visibilityOf(hidden, []).path.join(delimiter);
  const missing = client.needs.find((need) => which.sync(need.program, { path, nothrow: true }) === null);
  if (missing === undefined) return program;
  const remedy = `Install your system's ${missing.package} package.`;
  throw new SkillgaugeError('not_found', `The agent ${client.name} needs "${missing.program}". ${remedy}`);
}

/** From its npm package, since some clients take seconds to say. Any other is asked, in a sandbox. */
export async function clientVersion(
  client: CodingClient,
  { command, paths }: Program,
  hidden: string[],
): Promise<string> {
  const [file = ''] = command;
  const [above, inside] = file.split(`/node_modules/${client.package}/`);
  const manifest = inside && tryParseJson(readFileSync(`${above}/node_modules/${client.package}/package.json`, 'utf8'));
  const stated = asText(asObject(manifest).version);
  if (stated) return stated;

  const visibility = visibilityOf(hidden, paths);
  const sandbox = await openSandbox({
    visibility,
    network: { hosts: [] },
    disk_bytes: 2 ** 30,
    memory_bytes: 2 ** 32,
    variables: () => ({}),
  });
  const { code, output } = await sandbox
    .run([file, '--version'], { kept_bytes: 2000 }, AbortSignal.timeout(VERSION_MS))
    .finally(sandbox.close);
  if (code === 0) return /\d+(?:\.\d+)+\S*/.exec(output)?.[0] ?? excerpt(output, 40);
  const remedy = 'If it is a shim, list the folder that it needs under "sandbox: programs:" in skillgauge.yaml.';
  throw new SkillgaugeError('unavailable', `${file} does not start in the sandbox: ${excerpt(output, 400)}. ${remedy}`);
}

export function clientDriver(client: CodingClient, program: Program): Driver {
  return {
    label: client.name,
    skills_folder: client.skills_folder,
    hides_tool_definitions: client.hides_tool_definitions,
    paths: program.paths,
    kept_bytes: LIMITS.commandOutputBytes,
    files: client.files,
    command(setup, message, turn) {
      const { args, input } = client.command(setup, message, turn);
      return { command: [...program.command, ...args], input, env: client.env(setup) };
    },
    rename: (setup, calls) => standardCalls(client.name, setup, '', calls),
    read(setup, message, stdout, exchanges) {
      const turn = client.read(setup, message, stdout, exchanges);
      return { ...turn, tool_calls: standardCalls(client.name, setup, message, turn.tool_calls) };
    },
  };
}
