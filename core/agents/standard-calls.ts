import type { ClientName } from '@/core/clients/profiles';
import {
  type ClientProfile,
  type Meaning,
  meaningsOf,
  PROFILES,
  sameToolName,
  typedSkills,
  unansweredCall,
} from '@/core/clients/profiles';
import { skillReads } from '@/core/clients/skill-reads';
import { asObject, asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import type { ClientSetup } from './coding-client';

type Setup = Pick<ClientSetup, 'skills' | 'servers' | 'home' | 'folder'>;

const IN_SKILLS_FOLDER = /(?:(?:^|\/)skills(?:\/\.system)?|^\$\{?SKILLS_DIR\}?)\/+([^/]+)\/+(.+)$/;

/** The skill and the file in it that a path names: of a pinned skill, or of one that the client ships. */
function skillFile(path: string, { skills, home, folder }: Setup): { name: string; file?: string } | null {
  const [, name, file] = IN_SKILLS_FOLDER.exec(path) ?? [];
  const inTrialFolder = path.startsWith(`${folder}/`) || !/^(?:[/~$]|\.\.\/)/.test(path);
  if (!name || inTrialFolder || !(skills.includes(name) || path.startsWith(`${home}/`))) return null;
  return file === 'SKILL.md' ? { name } : { name, file };
}

function renamed(call: ToolCall, name: string, input: unknown): ToolCall {
  return { ...call, name, arguments: input, ...(name !== call.name && { client_name: call.name }) };
}

function shellCalls(call: ToolCall, meaning: Meaning, setup: Setup): ToolCall[] {
  const { workdir, dir_path } = asObject(call.arguments);
  const { reads, only } = skillReads(asText(meaning.arguments.command) ?? '', asText(workdir ?? dir_path) ?? '');
  const skills = reads.flatMap(({ path }) => skillFile(path, setup) ?? []);
  const loads = skills.map((skill) => renamed(call, 'read_skill', skill));
  if (only && loads.length > 0 && loads.length === reads.length) return loads;
  // The command's failure may be that of its other part.
  const error = call.result?.includes('SKILL.md: No such file') ? 'No such file' : null;
  return [...loads.map((load) => ({ ...load, error })), renamed(call, 'bash', meaning.arguments)];
}

function ownCalls(call: ToolCall, meaning: Meaning, setup: Setup): ToolCall[] {
  if (meaning.name === 'bash') return shellCalls(call, meaning, setup);
  const path = asText(meaning.arguments.path);
  if (!path) return [renamed(call, meaning.name, meaning.arguments)];
  const skill = meaning.name === 'read_file' && skillFile(path, setup);
  if (skill) return [renamed(call, 'read_skill', skill)];
  const relative = path.startsWith(`${setup.folder}/`) ? path.slice(setup.folder.length + 1) : path;
  return [renamed(call, meaning.name, { ...meaning.arguments, path: relative })];
}

function mcpTool(profile: ClientProfile, { servers }: Setup, name: string): string | undefined {
  const offered = servers.flatMap((server) =>
    server.tools.map((tool) => ({ tool, as: profile.mcpName(server.name, tool) })),
  );
  return (offered.find(({ as }) => as === name) ?? offered.find(({ as }) => sameToolName(as, name)))?.tool;
}

/**
 * A turn's calls under the built-in agent's names, so that an assertion means the same on every agent. A path in the
 * trial's folder becomes relative to it.
 */
export function standardCalls(client: ClientName, setup: Setup, message: string, calls: ToolCall[]): ToolCall[] {
  const profile = PROFILES[client];
  const typed = typedSkills(profile, message, setup.skills).map((name) => ({
    ...unansweredCall(null, 'read_skill', { name }),
    result: 'Loaded, since the message names it.',
    own: true,
  }));
  const made = calls.flatMap((call): ToolCall[] => {
    const meanings = meaningsOf(profile, call);
    const tool = meanings.length === 0 && mcpTool(profile, setup, call.name);
    if (tool) return [renamed(call, tool, call.arguments)];
    const own = meanings.length === 0 ? [call] : meanings.flatMap((meaning) => ownCalls(call, meaning, setup));
    return own.map((one, index) => ({ ...one, id: one.id && index > 0 ? `${one.id}+${index}` : one.id, own: true }));
  });
  return [...typed, ...made];
}
