import { stringify as toToml } from 'smol-toml';
import { callOfItem, withCallsRun } from '@/core/clients/codex-items';
import { asObject, asText, type JsonObject } from '@/core/json';
import type { Exchange } from '@/core/records/capture';
import type { ClientTurn, CodingClient } from './coding-client';
import { callsInExchanges, eventsIn, NO_TIMEOUT_MS } from './turn-output';

function readTurn(events: JsonObject[], exchanges: Exchange[]): ClientTurn {
  // An item comes again when it ends.
  const items = [...new Map(events.map(({ item }) => [asObject(item).id, asObject(item)])).values()];
  const ran = items.flatMap((item) => callOfItem(item) ?? []);
  // What a sub-agent runs is not among the events.
  const hasSubAgents = items.some(({ type }) => type === 'collab_tool_call');
  const failure = events.findLast(({ type }) => type === 'turn.failed');
  return {
    reply: asText(items.findLast(({ type }) => type === 'agent_message')?.text) ?? '',
    tool_calls: withCallsRun(callsInExchanges(exchanges), ran, hasSubAgents),
    error: failure ? (asText(asObject(failure.error).message) ?? 'Codex gave up') : null,
  };
}

export const CODEX: CodingClient = {
  name: 'codex',
  program: 'codex',
  package: '@openai/codex',
  needs: [],
  dialects: ['openai-responses'],
  token_variables: [],
  skills_folder: '.agents/skills',
  hides_tool_definitions: true,
  files: ({ model, relay, servers, system_prompt }) => ({
    '.codex/config.toml': toToml({
      model,
      model_provider: 'relay',
      ...(system_prompt && { developer_instructions: system_prompt }),
      web_search: 'disabled',
      check_for_update_on_startup: false,
      // A login shell would reset the PATH.
      allow_login_shell: false,
      analytics: { enabled: false },
      feedback: { enabled: false },
      shell_environment_policy: { inherit: 'all', ignore_default_excludes: true },
      features: {
        omit_skill_descriptions: false,
        api_key_model_discovery: false,
        apps: false,
        plugins: false,
        remote_plugin: false,
        image_generation: false,
        daemon_auto_start: false,
        shell_snapshot: false,
        unbounded_connection_retries: false,
        enable_request_compression: false,
      },
      model_providers: {
        relay: {
          name: 'relay',
          base_url: `${relay}/v1`,
          env_key: 'OPENAI_API_KEY',
          wire_api: 'responses',
          request_max_retries: 0,
          stream_max_retries: 0,
          stream_idle_timeout_ms: NO_TIMEOUT_MS,
        },
      },
      mcp_servers: Object.fromEntries(
        servers.map(({ name, url }) => [name, { url, required: true, tool_timeout_sec: NO_TIMEOUT_MS / 1000 }]),
      ),
    }),
  }),
  env: ({ key }) => ({ OPENAI_API_KEY: key }),
  command: (_setup, message, turn) => ({
    args: [
      'exec',
      ...(turn > 0 ? ['resume', '--last'] : []),
      '--json',
      '--skip-git-repo-check',
      '--dangerously-bypass-approvals-and-sandbox',
      '-',
    ],
    input: message,
  }),
  read: (_setup, _message, stdout, exchanges) => readTurn(eventsIn(stdout), exchanges),
};
