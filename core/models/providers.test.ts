import { expect, test } from 'vitest';
import { settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import { resolveProviders } from './providers';

const settings = (text = '') => readYaml(text, 'skillgauge.yaml', settingsSchema);

test('the built-in providers follow their SDKs’ variables', () => {
  const env = { OPENAI_BASE_URL: 'http://127.0.0.1:9100/v1/', ANTHROPIC_BASE_URL: '', GOOGLE_API_KEY: 'dummy' };
  expect([...resolveProviders(settings(), env).values()]).toMatchObject([
    { name: 'openai', base_url: 'http://127.0.0.1:9100/v1', api: 'openai-chat', api_key_env: 'OPENAI_API_KEY' },
    { name: 'anthropic', base_url: 'https://api.anthropic.com', api: 'anthropic-messages' },
    { name: 'gemini', base_url: 'https://generativelanguage.googleapis.com', api_key_env: 'GOOGLE_API_KEY' },
    { name: 'bedrock', base_url: 'https://bedrock-runtime.us-east-1.amazonaws.com', api: 'bedrock-converse' },
  ]);
  expect(resolveProviders(settings(), {}).get('gemini')?.api_key_env).toBe('GEMINI_API_KEY');
});

test.each([
  ['http://localhost:4701/v1', 'https://api.openai.com/v1'],
  ['http://[::1]:5000/openai', 'https://api.openai.com/v1'],
  ['https://llm.example.com:4701/v1', 'https://llm.example.com:4701/v1'],
])('with the gateway on port 5000, OPENAI_BASE_URL=%s means %s', (OPENAI_BASE_URL, expected) => {
  expect(resolveProviders(settings(), { OPENAI_BASE_URL }, 5000).get('openai')?.base_url).toBe(expected);
});

test("a cloud's unusable variable leaves out that cloud alone", () => {
  const env = { AZURE_OPENAI_ENDPOINT: 'shop.openai.azure.com', AWS_REGION: 'example.com/' };
  expect([...resolveProviders(settings(), env).keys()]).toEqual(['openai', 'anthropic', 'gemini']);
});

test('the settings add providers and change single keys of built-in ones', () => {
  const text =
    'prices:\nproviders:\n  local: { base_url: "http://127.0.0.1:11434/v1" }\n  openai: { api: openai-responses }';
  const providers = resolveProviders(settings(text), {});
  expect(providers.get('local')).toMatchObject({ api: 'openai-chat', api_key_env: null });
  expect(providers.get('openai')).toMatchObject({ api: 'openai-responses', base_url: 'https://api.openai.com/v1' });
});

test.each([
  ['', {}, 'openai', { api: 'openai-responses' }],
  ['openai: { base_url: "https://eu.api.openai.com/v1" }', {}, 'openai', { api: 'openai-responses' }],
  ['openai: { api: openai-chat }', {}, 'openai', { api: 'openai-chat' }],
  [
    '',
    { AZURE_RESOURCE_NAME: 'shop' },
    'azure',
    { base_url: 'https://shop.openai.azure.com', api: 'openai-responses' },
  ],
  ['', { AWS_REGION: 'eu-west-1' }, 'bedrock', { base_url: 'https://bedrock-runtime.eu-west-1.amazonaws.com' }],
  ['', { GOOGLE_CLOUD_PROJECT: 'shop' }, 'vertex', { base_url: 'https://aiplatform.googleapis.com' }],
  [
    'eu: { cloud: vertex, project: shop, region: europe-west4 }',
    {},
    'eu',
    { base_url: 'https://europe-west4-aiplatform.googleapis.com' },
  ],
  [
    'us: { base_url: "https://bedrock-runtime.us-east-2.amazonaws.com" }',
    { AWS_REGION: 'eu-west-1' },
    'us',
    { cloud: 'bedrock', region: 'us-east-2' },
  ],
  // An address of one's own is used as it stands, whatever the provider is named.
  ['vm: { base_url: "https://llm.eastus.cloudapp.azure.com" }', {}, 'vm', { cloud: null, api: 'openai-chat' }],
  ['own: { base_url: "http://llm/v1/chat/completions" }', {}, 'own', { base_url: 'http://llm/v1' }],
  ['own: { base_url: "http://llm/v1/messages" }', {}, 'own', { base_url: 'http://llm', api: 'anthropic-messages' }],
  ['bedrock: { base_url: "http://127.0.0.1:4000" }', {}, 'bedrock', { cloud: null, api: 'openai-chat' }],
  [
    'aws: { base_url: "https://bedrock-runtime.us-east-2.amazonaws.com/openai/v1" }',
    {},
    'aws',
    { cloud: null, api: 'openai-chat' },
  ],
  [
    'other: { base_url: "https://example.com/v1?api-version=1" }',
    { AZURE_API_KEY: 'dummy' },
    'other',
    { api_key_env: null },
  ],
])('with "%s" and %j, %s is %j', (entry, env, name, expected) => {
  expect(resolveProviders(settings(`providers:\n  ${entry}`), env).get(name)).toMatchObject(expected);
});

test.each([
  ['bedrock: { region: "example.com/" }', 'should be a region'],
  ['local: { api: gemini }', ':2: providers.local: needs a "base_url"'],
  ['local: { base_url: "localhost:11434" }', 'starts with http://'],
  ['openai: { api: anthropic }', 'Did you mean "anthropic-messages"?'],
  ['openai: { api_key_env: sk-dummy }', 'not the key'],
  ['v1: { base_url: "http://127.0.0.1" }', 'not "v1"'],
])('refuses the provider %s', (entry, message) => {
  expect(() => settings(`providers:\n  ${entry}`)).toThrow(message);
});
