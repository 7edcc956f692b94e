import { join } from 'node:path';
import type { Program } from '@/adapters/sandbox/locate-program';
import type { ClientSetup } from '@/core/agents/coding-client';
import { standardCalls } from '@/core/agents/standard-calls';
import { trialToolCalls } from '@/core/captures/read-trial';
import { CLIENT_NAMES } from '@/core/clients/profiles';
import { LIMITS } from '@/core/limits';
import type { ToolCall } from '@/core/records/capture';
import type { Driver } from './program-agent';

const SERVERS_FILE = '.mcp.json';

function variables({ relay, key, model, home, system_prompt }: ClientSetup, turn: number): Record<string, string> {
  return {
    OPENAI_BASE_URL: `${relay}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: relay,
    ANTHROPIC_API_KEY: key,
    GOOGLE_GEMINI_BASE_URL: relay,
    GEMINI_API_KEY: key,
    SKILLGAUGE_MODEL: model,
    SKILLGAUGE_SYSTEM_PROMPT: system_prompt,
    SKILLGAUGE_MCP_CONFIG: join(home, SERVERS_FILE),
    SKILLGAUGE_TURN: String(turn + 1),
  };
}

/** Any program's tools may be named like a known client's. The first client to know a tool says what it means. */
function standardCall(setup: ClientSetup, call: ToolCall): ToolCall[] {
  if (setup.servers.some(({ tools }) => tools.includes(call.name))) return [call];
  const readings = CLIENT_NAMES.map((client) => standardCalls(client, setup, '', [call]));
  return readings.find((calls) => calls.some(({ name }) => name !== call.name)) ?? [{ ...call, own: true }];
}

/** Any program. Its tool calls are known only from its model calls. */
export function commandDriver(label: string, { command, paths }: Program): Driver {
  return {
    label,
    skills_folder: '.agents/skills',
    paths,
    kept_bytes: LIMITS.commandReplyBytes,
    files: ({ servers }) => {
      const mcpServers = Object.fromEntries(servers.map(({ name, url }) => [name, { type: 'http', url }]));
      return { [SERVERS_FILE]: JSON.stringify({ mcpServers }) };
    },
    command: (setup, input, turn) => ({ command, input, env: variables(setup, turn) }),
    rename: (setup, calls) => calls.flatMap((call) => standardCall(setup, call)),
    read: (setup, _message, stdout, exchanges) => ({
      reply: stdout.trim(),
      tool_calls: trialToolCalls(exchanges).flatMap((call) => standardCall(setup, call)),
      error: null,
    }),
  };
}
