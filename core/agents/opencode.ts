import { toolOutcome } from '@/core/clients/opencode-parts';
import { PROFILES, typedSkills, unansweredCall } from '@/core/clients/profiles';
import { asObject, asText, type JsonObject } from '@/core/json';
import type { DialectName, Exchange } from '@/core/records/capture';
import type { ClientTurn, CodingClient } from './coding-client';
import { callsInExchanges, eventsIn, findCall, NO_TIMEOUT_MS } from './turn-output';

const SETTINGS = '.config/opencode';

function readTurn(events: JsonObject[], exchanges: Exchange[]): ClientTurn {
  const parts = events.map(({ part }) => asObject(part));
  const tool_calls = callsInExchanges(exchanges);
  const open = new Set(tool_calls);
  for (const part of parts.filter(({ type }) => type === 'tool')) {
    const call = findCall(
      [...open],
      unansweredCall(asText(part.callID), String(part.tool), asObject(part.state).input),
    );
    if (call) open.delete(Object.assign(call, toolOutcome(part)));
  }
  const said = parts.slice(parts.findLastIndex(({ type }) => type === 'step-start') + 1);
  const reply = said.flatMap(({ type, text }) => (type === 'text' ? (asText(text) ?? []) : [])).join('\n');
  const last = events.findLast(({ type }) => type === 'error' || type === 'text');
  const { name, data } = asObject(last?.error);
  return { reply, tool_calls, error: asText(asObject(data).message ?? name) };
}

const COMPATIBLE = { id: 'relay', npm: '@ai-sdk/openai-compatible', path: '/v1' };
/** Under a provider's own id it knows the model's limits and options. */
const PROVIDERS: Partial<Record<DialectName, typeof COMPATIBLE>> = {
  'anthropic-messages': { id: 'anthropic', npm: '@ai-sdk/anthropic', path: '/v1' },
  'openai-responses': { id: 'openai', npm: '@ai-sdk/openai', path: '/v1' },
  gemini: { id: 'google', npm: '@ai-sdk/google', path: '/v1beta' },
};

export const OPENCODE: CodingClient = {
  name: 'opencode',
  program: 'opencode',
  package: 'opencode-ai',
  needs: [{ program: 'rg', package: 'ripgrep' }],
  dialects: ['anthropic-messages', 'openai-responses', 'gemini', 'openai-chat'],
  token_variables: [],
  skills_folder: '.agents/skills',
  files({ model, dialect, relay, key, home, servers, system_prompt }) {
    const { id, npm, path } = PROVIDERS[dialect] ?? COMPATIBLE;
    return {
      [`${SETTINGS}/opencode.json`]: JSON.stringify({
        model: `${id}/${model}`,
        small_model: `${id}/${model}`,
        enabled_providers: [id],
        provider: {
          [id]: {
            npm,
            options: {
              baseURL: relay + path,
              apiKey: key,
              timeout: false,
              headerTimeout: false,
              chunkTimeout: NO_TIMEOUT_MS,
            },
            models: { [model]: {} },
          },
        },
        snapshot: false,
        share: 'disabled',
        formatter: false,
        lsp: false,
        permission: { websearch: 'deny' },
        instructions: [`${home}/${SETTINGS}/system-prompt.md`],
        mcp: Object.fromEntries(
          servers.map(({ name, url }) => [name, { type: 'remote', url, oauth: false, timeout: NO_TIMEOUT_MS }]),
        ),
      }),
      [`${SETTINGS}/system-prompt.md`]: system_prompt,
      // Without these two it downloads its plugin library at each start.
      [`${SETTINGS}/node_modules/.keep`]: '',
      [`${SETTINGS}/package-lock.json`]: JSON.stringify({
        packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
      }),
    };
  },
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  }),
  command({ skills }, message, turn) {
    // A given title saves the call that would ask a model for one.
    const args = ['run', '--pure', '--auto', '--format=json', turn > 0 ? '--continue' : '--title=Trial'];
    const [skill] = typedSkills(PROFILES.opencode, message, skills);
    if (!skill) return { args, input: message };
    return { args: [...args, `--command=${skill}`], input: message.slice(skill.length + 1).trimStart() };
  },
  read: (_setup, _message, stdout, exchanges) => readTurn(eventsIn(stdout), exchanges),
};
