import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Client } from '@/core/connectors/clients/client';
import { readJsonc, readToml } from '@/core/connectors/config-text';
import { SkillgaugeError } from '@/core/errors';
import { asObject, asText, type JsonObject } from '@/core/json';
import { isLocalUrl } from '@/core/loopback';
import { API_KEY_AUTH, geminiSettingsFile } from './gemini-home';

// A client's own settings and arguments can make its calls bypass the gateway. They are read here, and never changed.

/** Where a client would send its calls. */
export interface ClientRoute {
  /** The gateway's provider for them. */
  provider: 'anthropic' | 'bedrock' | 'openai' | 'gemini';
  /** The client's variable for the address of that provider. */
  url_variable: string;
  /** For Bedrock: the region that the client would call. */
  region?: string;
  /** Something that the launch does differently from the client's settings. */
  notice?: string;
  /** An address that a settings file fixes, whatever the variable says. */
  fixed?: Setting;
}

interface Setting {
  value: string;
  /** A file, an option or the shell. */
  source: string;
}

type Source = [name: string, settings: JsonObject];

const SHELL = 'this shell';
const LOGS: Record<Client, string> = {
  claude: '~/.claude/projects',
  codex: '~/.codex/sessions',
  gemini: '~/.gemini/tmp',
};

function cannotCapture(client: Client, why: string): SkillgaugeError {
  const instead = `Or start ${client} by itself, and follow its logs: skillgauge import ${LOGS[client]} --watch`;
  return new SkillgaugeError('invalid', `The gateway would not see these calls: ${why} ${instead}`);
}

/** A file that is missing or broken sets nothing, and the client will say so itself. */
function settingsIn(file: string, parse: (text: string, file: string) => unknown = readJsonc): Source {
  try {
    return [file, asObject(parse(readFileSync(file, 'utf8'), file))];
  } catch {
    return [file, {}];
  }
}

/** The values of an option among the client's own arguments. */
function optionValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (names.includes(arg)) return args[index + 1] ?? [];
    return names.flatMap((name) => (arg.startsWith(`${name}=`) ? arg.slice(name.length + 1) : []));
  });
}

function systemFolder(folders: Partial<Record<NodeJS.Platform, string>> & { linux: string }): string {
  return folders[process.platform] ?? folders.linux;
}

function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

/** Claude Code's settings, highest precedence first. Each one's `env` overrides the shell's variables. */
function claudeSources(args: string[]): Source[] {
  const system = systemFolder({
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
  });
  const dropIns = join(system, 'managed-settings.d');
  const managed = (existsSync(dropIns) ? readdirSync(dropIns).sort().reverse() : []).map((name) => join(dropIns, name));
  const given = optionValues(args, '--settings').map(
    (value): Source =>
      value.trim().startsWith('{') ? ['--settings', asObject(readJsonc(value, '--settings'))] : settingsIn(value),
  );
  const wanted = optionValues(args, '--setting-sources').at(-1)?.split(',') ?? ['user', 'project', 'local'];
  const [here, configured] = [process.cwd(), process.env.CLAUDE_CONFIG_DIR];
  const own = Object.entries({
    local: [repositoryRoot(here) ?? here, here].map((folder) => join(folder, '.claude', 'settings.local.json')),
    project: [join(here, '.claude', 'settings.json')],
    user: [
      join(configured || join(homedir(), '.claude'), 'settings.json'),
      join(configured || homedir(), '.claude.json'),
    ],
  }).flatMap(([scope, files]) => (wanted.includes(scope) ? files : []));
  const read = (file: string): Source => settingsIn(file);
  return [...[...managed, join(system, 'managed-settings.json')].map(read), ...given.reverse(), ...own.map(read)];
}

const CLAUDE_CLOUDS = {
  CLAUDE_CODE_USE_VERTEX: 'Vertex AI',
  CLAUDE_CODE_USE_FOUNDRY: 'Microsoft Foundry',
  CLAUDE_CODE_USE_MANTLE: 'Bedrock’s Mantle endpoint',
  CLAUDE_CODE_USE_ANTHROPIC_AWS: 'Claude Platform on AWS',
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: 'Claude Platform on Google Cloud',
};

function claudeRoute(args: string[], hasHeaders: boolean): ClientRoute {
  const sources: Source[] = [...claudeSources(args), [SHELL, { env: { ...process.env } }]];
  const variable = (name: string): Setting | undefined => {
    const [source, settings] = sources.find(([, { env }]) => asObject(env)[name] !== undefined) ?? [];
    return source === undefined ? undefined : { source, value: String(asObject(settings?.env)[name]) };
  };
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(variable(name)?.value.trim() ?? '');
  const inFile = (name: string): Setting | undefined => (variable(name)?.source === SHELL ? undefined : variable(name));

  for (const [name, cloud] of Object.entries(CLAUDE_CLOUDS)) {
    if (isOn(name))
      throw cannotCapture('claude', `${name} in ${variable(name)?.source} sends them to ${cloud}. Unset it.`);
  }
  const headers = hasHeaders && inFile('ANTHROPIC_CUSTOM_HEADERS');
  if (headers) {
    const why = `ANTHROPIC_CUSTOM_HEADERS in ${headers.source} would replace the labels and the key of this launch.`;
    throw new SkillgaugeError('invalid', `${why} Set it in the shell instead.`);
  }
  if (!isOn('CLAUDE_CODE_USE_BEDROCK'))
    return { provider: 'anthropic', url_variable: 'ANTHROPIC_BASE_URL', fixed: inFile('ANTHROPIC_BASE_URL') };
  if (!variable('AWS_BEARER_TOKEN_BEDROCK')?.value && !isOn('CLAUDE_CODE_SKIP_BEDROCK_AUTH')) {
    const why = `CLAUDE_CODE_USE_BEDROCK in ${variable('CLAUDE_CODE_USE_BEDROCK')?.source} sends them to Bedrock, and`;
    const signed = 'a request that is signed with AWS credentials cannot be relayed.';
    throw cannotCapture('claude', `${why} ${signed} Set AWS_BEARER_TOKEN_BEDROCK to a Bedrock API key.`);
  }
  const region = variable('AWS_REGION')?.value || variable('AWS_DEFAULT_REGION')?.value;
  const url_variable = 'ANTHROPIC_BEDROCK_BASE_URL';
  if (!region && !variable(url_variable))
    throw cannotCapture('claude', 'it does not know which region of Bedrock they are for. Set AWS_REGION.');
  return { provider: 'bedrock', url_variable, region, fixed: inFile(url_variable) };
}

function codexRoute(args: string[]): ClientRoute {
  const given =
    optionValues(args, '-c', '--config').find((value) => /^\s*model_provider\s*=/.test(value)) ??
    args.find((arg) => /^--(?:oss|remote)(?:=|$)/.test(arg));
  if (given) throw cannotCapture('codex', `the argument ${given} sends them to another provider. Leave it out.`);
  const home = process.env.CODEX_HOME || join(homedir(), '.codex');
  const profiles = optionValues(args, '-p', '--profile').map((name) => `${name}.config.toml`);
  const [file, config = {}] =
    [...profiles, 'config.toml']
      .map((name) => settingsIn(join(home, name), readToml))
      .find(([, { model_provider, openai_base_url }]) => model_provider ?? openai_base_url) ?? [];
  const provider = asText(config.model_provider) ?? 'openai';
  const own = provider === 'openai' || provider === 'skillgauge' ? asText(config.openai_base_url) : provider;
  const notice = own ? `Calls go to the gateway’s provider openai, and not to ${own} as ${file} says.` : undefined;
  return { provider: 'openai', url_variable: 'OPENAI_BASE_URL', notice };
}

function geminiRoute(): ClientRoute {
  const authIn = (file: string): JsonObject => asObject(asObject(settingsIn(file)[1].security).auth);
  const system = systemFolder({
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:\\ProgramData\\gemini-cli',
  });
  const user = geminiSettingsFile();
  const stronger = [
    process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, 'settings.json'),
    geminiSettingsFile(process.cwd()),
  ];
  for (const file of [...stronger, user]) {
    const { enforcedType, selectedType } = authIn(file);
    // A Google sign-in of the user's gives way to the API key, but Vertex is another provider.
    const type = asText(
      enforcedType ?? (stronger.includes(file) || selectedType === 'vertex-ai' ? selectedType : null),
    );
    if (type && type !== API_KEY_AUTH)
      throw cannotCapture(
        'gemini',
        `${file} has it sign in by ${type}, which ignores the base URL. Choose ${API_KEY_AUTH} there.`,
      );
  }
  if (process.env.GOOGLE_GENAI_USE_VERTEXAI === 'true' && authIn(user).selectedType !== API_KEY_AUTH)
    throw cannotCapture('gemini', `GOOGLE_GENAI_USE_VERTEXAI in ${SHELL} sends them to Vertex AI. Unset it.`);
  return { provider: 'gemini', url_variable: 'GOOGLE_GEMINI_BASE_URL' };
}

/** Throws, and says why, if no gateway could see this client's calls. */
export function clientRoute(client: Client, args: string[], hasHeaders: boolean): ClientRoute {
  return { claude: claudeRoute, codex: codexRoute, gemini: geminiRoute }[client](args, hasHeaders);
}

/** Throws if a settings file fixes an address that is not this gateway's. */
export function checkFixedUrl(client: Client, { fixed, provider, url_variable }: ClientRoute, gateway: string): void {
  const place = (url: string): string =>
    (URL.canParse(url) && isLocalUrl(url) ? url.replace(new URL(url).hostname, 'localhost') : url).replace(/\/+$/, '');
  if (!fixed || place(fixed.value) === place(`${gateway}/${provider}`)) return;
  const remedy = `Remove it there, and give the address as the base_url of the provider ${provider} in skillgauge.yaml.`;
  throw cannotCapture(client, `${url_variable} in ${fixed.source} overrides the gateway’s address. ${remedy}`);
}
