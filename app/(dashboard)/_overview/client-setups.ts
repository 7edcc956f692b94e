import type { Connection } from './connection';

export interface ClientSetup {
  value: string;
  label: string;
  where: string;
  lines: string[];
}

const IN_SHELL = 'Run this in the shell that starts the agent.';

type Carriers = Record<'header' | 'toml' | 'script', string>;

/** The label, as each kind of client is told to send it. */
function carriers(label: NonNullable<Connection['label']>): Carriers {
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
  const labelled = (line: (carried: Carriers) => string): string[] => (label ? [line(carriers(label))] : []);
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
