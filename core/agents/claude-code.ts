import { exitError, PROFILES, typedSkills } from '@/core/clients/profiles';
import { describeError } from '@/core/clients/tool-error';
import { contentText } from '@/core/dialects/parts';
import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { Exchange, ToolCall } from '@/core/records/capture';
import type { ClientTurn, CodingClient } from './coding-client';
import { asPlainText, callsInExchanges, eventsIn, NO_TIMEOUT_MS, timeBetween } from './turn-output';

const PROFILE = PROFILES['claude-code'];

function readTurn(events: JsonObject[], exchanges: Exchange[]): ClientTurn {
  const tool_calls = callsInExchanges(exchanges);
  const byId = new Map<unknown, ToolCall>(tool_calls.map((call) => [call.id, call]));
  const started = new Map<unknown, unknown>();
  for (const { message, timestamp, tool_use_result } of events) {
    for (const block of asArray(asObject(message).content).map(asObject)) {
      if (block.type === 'tool_use') started.set(block.id, timestamp);
      const call = block.type === 'tool_result' && byId.get(block.tool_use_id);
      if (!call) continue;
      call.result = contentText(block.content);
      // It does not count the exit code 1 of `grep`, `diff` and their like as a failure, where other agents do.
      const excused = asObject(tool_use_result).returnCodeInterpretation ? exitError(1) : null;
      call.error = block.is_error
        ? (exitError(PROFILE.exitCode?.(call.result)) ?? describeError(call.result))
        : excused;
      Object.assign(call, timeBetween(started.get(call.id), timestamp));
    }
  }
  const { is_error, result, errors, subtype } = events.findLast(({ type }) => type === 'result') ?? {};
  if (!is_error) return { reply: asText(result) ?? '', tool_calls, error: null };
  return { reply: '', tool_calls, error: asText(result) ?? asText(asArray(errors).join('\n')) ?? String(subtype) };
}

export const CLAUDE_CODE: CodingClient = {
  name: 'claude-code',
  program: 'claude',
  package: '@anthropic-ai/claude-code',
  needs: [],
  dialects: ['anthropic-messages'],
  token_variables: ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'],
  skills_folder: '.claude/skills',
  files: ({ servers, system_prompt }) => ({
    // Its fetch tool would first ask Anthropic about each host.
    '.claude/settings.json': JSON.stringify({ skipWebFetchPreflight: true }),
    '.claude/mcp.json': JSON.stringify({
      mcpServers: Object.fromEntries(servers.map(({ name, url }) => [name, { type: 'http', url }])),
    }),
    '.claude/system-prompt.md': system_prompt,
  }),
  env: ({ model, relay, key, token_variable }) => ({
    ANTHROPIC_BASE_URL: relay,
    [token_variable ?? 'ANTHROPIC_API_KEY']: key,
    ANTHROPIC_DEFAULT_FABLE_MODEL: model,
    ANTHROPIC_DEFAULT_OPUS_MODEL: model,
    ANTHROPIC_DEFAULT_SONNET_MODEL: model,
    ANTHROPIC_DEFAULT_HAIKU_MODEL: model,
    CLAUDE_CODE_SUBAGENT_MODEL: model,
    CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_AGENT_PROGRESS_SUMMARIES: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
    API_TIMEOUT_MS: String(NO_TIMEOUT_MS),
    API_FORCE_IDLE_TIMEOUT: '0',
    CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: String(NO_TIMEOUT_MS),
    CLAUDE_STREAM_IDLE_TIMEOUT_MS: String(NO_TIMEOUT_MS),
    MCP_TOOL_TIMEOUT: String(NO_TIMEOUT_MS),
    // As it is with Anthropic's own host.
    ENABLE_TOOL_SEARCH: 'true',
    // Lets it skip permissions as root.
    IS_SANDBOX: '1',
  }),
  command: ({ model, home, skills, system_prompt }, message, turn) => ({
    args: [
      '--print',
      '--output-format=stream-json',
      '--verbose',
      '--dangerously-skip-permissions',
      `--model=${model}`,
      '--disallowed-tools=WebSearch',
      '--strict-mcp-config',
      `--mcp-config=${home}/.claude/mcp.json`,
      ...(system_prompt ? [`--append-system-prompt-file=${home}/.claude/system-prompt.md`] : []),
      ...(turn > 0 ? ['--continue'] : []),
    ],
    input: typedSkills(PROFILE, message, skills).length > 0 ? message : asPlainText(message),
  }),
  read: (_setup, _message, stdout, exchanges) => readTurn(eventsIn(stdout), exchanges),
};
