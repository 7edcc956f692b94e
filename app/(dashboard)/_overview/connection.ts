import { type Actor, DEFAULT_TEAM } from '@/core/access/actor';
import { isLoopback } from '@/core/loopback';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/ports';

interface Installation {
  /** As the viewer reached it. */
  dashboard: string;
  gateway: string;
  listensOn: string;
}

/** How the viewer's own machine gets captures into their team. */
export interface Connection {
  gateway: string;
  /** What each call must carry: a key, the team's name, or nothing. */
  label: 'key' | { team: string } | null;
  /** Where commands must send their captures, with a key. Null if they can open the data folder themselves. */
  server: string | null;
  /** The server's gateway is out of their reach, so they run one that forwards to it. */
  ownGateway: boolean;
}

/** It reads the same in a header, a shell's double quotes, TOML and JavaScript. */
const PLAIN_NAME = /^\w[\w .&+-]*$/;

export function connectionFor(
  { dashboard, gateway, listensOn }: Installation,
  { team, admin }: Pick<Actor, 'team' | 'admin'>,
): Connection {
  const address = new URL(gateway);
  const { hostname, origin } = new URL(dashboard);
  const remote = !isLoopback(hostname);
  // In a container both are true at once: it listens on every address, and is reached as localhost.
  const exposed = !isLoopback(listensOn) || !isLoopback(address.hostname);
  if (remote && !exposed) {
    return { gateway: `http://${DEFAULT_HOST}:${DEFAULT_GATEWAY_PORT}`, label: null, server: origin, ownGateway: true };
  }
  if (remote && isLoopback(address.hostname)) address.hostname = hostname;
  const shared = { gateway: address.href.replace(/\/$/, ''), ownGateway: false };
  if (exposed || !PLAIN_NAME.test(team)) return { ...shared, label: 'key', server: origin };
  // Whoever was invited has a data folder of their own, also when they come through a tunnel.
  if (team === DEFAULT_TEAM) return { ...shared, label: null, server: admin ? null : origin };
  return { ...shared, label: { team }, server: origin };
}

interface ClientSetup {
  value: string;
  label: string;
  where: string;
  lines: string[];
}

const IN_SHELL = 'Run this in the shell that starts the agent.';

type HeaderLines = Record<'header' | 'toml' | 'script', string>;

/** The line that makes each kind of client send the key, or the name of the team. */
function headerLines(label: NonNullable<Connection['label']>): HeaderLines {
  if (label === 'key') {
    return {
      header: 'x-skillgauge-key: $SKILLGAUGE_KEY',
      toml: 'env_http_headers = { "x-skillgauge-key" = "SKILLGAUGE_KEY" }',
      script: "  defaultHeaders: { 'x-skillgauge-key': process.env.SKILLGAUGE_KEY },",
    };
  }
  return {
    header: `x-skillgauge-team: ${label.team}`,
    toml: `http_headers = { "x-skillgauge-team" = "${label.team}" }`,
    script: `  defaultHeaders: { 'x-skillgauge-team': '${label.team}' },`,
  };
}

/** What each client needs in order to send its calls through the gateway. */
export function clientSetups({ gateway, label }: Pick<Connection, 'gateway' | 'label'>): ClientSetup[] {
  const labelled = (line: (lines: HeaderLines) => string): string[] => (label ? [line(headerLines(label))] : []);
  const headers = labelled(({ script }) => script);
  return [
    {
      value: 'claude-code',
      label: 'Claude Code',
      where: `${IN_SHELL} The second line keeps tool search on, which a custom address would turn off.`,
      lines: [
        `export ANTHROPIC_BASE_URL=${gateway}/anthropic`,
        'export ENABLE_TOOL_SEARCH=true',
        ...labelled(({ header }) => `export ANTHROPIC_CUSTOM_HEADERS="${header}"`),
      ],
    },
    {
      value: 'codex',
      label: 'Codex',
      where: 'In ~/.codex/config.toml, with the first line above any table:',
      lines: [
        'model_provider = "skillgauge"',
        '',
        '[model_providers.skillgauge]',
        'name = "Skillgauge"',
        `base_url = "${gateway}/v1"`,
        'env_key = "OPENAI_API_KEY"',
        'wire_api = "responses"',
        ...labelled(({ toml }) => toml),
      ],
    },
    {
      value: 'gemini-cli',
      label: 'Gemini CLI',
      where: `${IN_SHELL} Sign in with an API key: Google sign-in ignores this address.`,
      lines: [
        `export GOOGLE_GEMINI_BASE_URL=${gateway}/gemini`,
        ...labelled(({ header }) => `export GEMINI_CLI_CUSTOM_HEADERS="${header}"`),
      ],
    },
    {
      value: 'openai',
      label: 'OpenAI SDK',
      where: 'Where the client is created:',
      lines: ['const client = new OpenAI({', `  baseURL: '${gateway}/v1',`, ...headers, '});'],
    },
    {
      value: 'anthropic',
      label: 'Anthropic SDK',
      where: 'Where the client is created:',
      lines: ['const client = new Anthropic({', `  baseURL: '${gateway}/anthropic',`, ...headers, '});'],
    },
  ];
}
