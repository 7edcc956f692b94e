export interface ClientSetup {
  value: string;
  label: string;
  where: string;
  lines: string[];
}

const IN_SHELL = 'Run this in the shell that starts the agent.';

/**
 * What each client needs in order to send its calls through the gateway.
 * `keyed` is for a gateway that listens beyond loopback, and so asks for a Skillgauge key.
 */
export function clientSetups(gateway: string, keyed: boolean): ClientSetup[] {
  const ifKeyed = (line: string): string[] => (keyed ? [line] : []);
  const header = 'x-skillgauge-key: $SKILLGAUGE_KEY';
  const headers = ifKeyed("  defaultHeaders: { 'x-skillgauge-key': process.env.SKILLGAUGE_KEY },");
  return [
    {
      value: 'claude-code',
      label: 'Claude Code',
      where: `${IN_SHELL} The second line keeps tool search on, which a custom address would turn off.`,
      lines: [
        `export ANTHROPIC_BASE_URL=${gateway}/anthropic`,
        'export ENABLE_TOOL_SEARCH=true',
        ...ifKeyed(`export ANTHROPIC_CUSTOM_HEADERS="${header}"`),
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
        ...ifKeyed('env_http_headers = { "x-skillgauge-key" = "SKILLGAUGE_KEY" }'),
      ],
    },
    {
      value: 'gemini-cli',
      label: 'Gemini CLI',
      where: `${IN_SHELL} Sign in with an API key: Google sign-in ignores this address.`,
      lines: [
        `export GOOGLE_GEMINI_BASE_URL=${gateway}/gemini`,
        ...ifKeyed(`export GEMINI_CLI_CUSTOM_HEADERS="${header}"`),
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
