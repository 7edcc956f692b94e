import { exitError, PROFILES } from '@/core/clients/profiles';
import { describeError } from '@/core/clients/tool-error';
import { asObject, asText, type JsonObject } from '@/core/json';
import type { Exchange } from '@/core/records/capture';
import type { ClientTurn, CodingClient } from './coding-client';
import { asPlainText, callsInExchanges, eventsIn, NO_TIMEOUT_MS, timeBetween } from './turn-output';

const PROFILE = PROFILES.gemini;

/** Its events hold neither exit codes nor whole results, so those come from the requests. */
function readTurn(events: JsonObject[], exchanges: Exchange[]): ClientTurn {
  const toolEvents = new Map(events.map((event) => [`${event.type} ${event.tool_id}`, event]));
  const tool_calls = callsInExchanges(exchanges).map((call) => {
    const result = call.result && (PROFILE.unwrap?.(call.result) ?? call.result);
    const [start, end] = ['tool_use', 'tool_result'].map(
      (type) => toolEvents.get(`${type} ${call.name}__${call.id}`) ?? toolEvents.get(`${type} ${call.id}`),
    );
    if (!end) return { ...call, result };
    const code = call.name === 'run_shell_command' ? PROFILE.exitCode?.(result ?? '') : undefined;
    const error = end.status === 'error' ? describeError(asText(asObject(end.error).message) ?? '') : exitError(code);
    return { ...call, result, error, ...timeBetween(start?.timestamp, end.timestamp) };
  });
  const said = events.slice(events.findLastIndex(({ type }) => type === 'tool_result') + 1);
  const reply = said.flatMap(({ role, content }) => (role === 'assistant' ? (asText(content) ?? []) : [])).join('');
  const { status, error } = events.findLast(({ type }) => type === 'result') ?? {};
  const why = asObject(error).message ?? events.findLast(({ type }) => type === 'error')?.message;
  return { reply, tool_calls, error: status === 'error' ? (asText(why) ?? 'Gemini CLI gave up') : null };
}

export const GEMINI: CodingClient = {
  name: 'gemini',
  program: 'gemini',
  package: '@google/gemini-cli',
  needs: [],
  dialects: ['gemini'],
  token_variables: [],
  skills_folder: '.gemini/skills',
  files: ({ model, servers, system_prompt }) => ({
    '.gemini/settings.json': JSON.stringify({
      general: {
        enableAutoUpdate: false,
        enableAutoUpdateNotification: false,
        maxAttempts: 1,
        retryFetchErrors: false,
        plan: { modelRouting: false },
      },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
      advanced: { ignoreLocalEnv: true },
      // Loop detection asks a second model.
      model: { requestTimeoutMs: NO_TIMEOUT_MS, disableLoopDetection: true },
      // It would swap a model for its successor, and give sub-agents and summaries to other models.
      modelConfigs: {
        customOverrides: [{ match: {}, modelConfig: { model } }],
        modelIdResolutions: { [model]: { default: model, contexts: [] } },
      },
      agents: {
        overrides: { cli_help: { modelConfig: { model } }, codebase_investigator: { modelConfig: { model } } },
      },
      // With `directWebFetch` it fetches a page itself, and not through the provider.
      experimental: { dynamicModelConfiguration: true, directWebFetch: true },
      tools: { exclude: ['google_web_search'], shell: { enableInteractiveShell: false } },
      // Otherwise it takes an `@word` in the system prompt for a file to import, and cuts it out.
      context: { importFormat: 'flat' },
      mcpServers: Object.fromEntries(
        servers.map(({ name, url }) => [name, { type: 'http', url, timeout: NO_TIMEOUT_MS }]),
      ),
    }),
    ...(system_prompt && { '.gemini/GEMINI.md': system_prompt }),
  }),
  env: ({ relay, key }) => ({
    GOOGLE_GEMINI_BASE_URL: relay,
    GEMINI_API_KEY: key,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  }),
  command: ({ model }, message, turn) => ({
    args: ['--yolo', '--output-format=stream-json', `--model=${model}`, ...(turn > 0 ? ['--resume=latest'] : [])],
    input: asPlainText(message),
  }),
  read: (_setup, _message, stdout, exchanges) => readTurn(eventsIn(stdout), exchanges),
};
