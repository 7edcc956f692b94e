// Starts a real client for a team that is past a stopping budget. It must show why, and neither retry nor change its model.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { ClientName } from '@/core/clients/profiles';
import { chatRecord } from '@/testing/chat-records';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';

const COMMANDS: Record<ClientName, (model: string) => [string, ...string[]]> = {
  'claude-code': () => ['claude', '-p', 'Hello'],
  codex: () => ['codex', 'exec', '--skip-git-repo-check', 'Hello'],
  gemini: (model) => ['gemini', '--model', model, '-p', 'Hello'],
  opencode: (model) => ['opencode', 'run', '--pure', '--title', 'Check', '-m', `anthropic/${model}`, 'Hello'],
};

function clientHome(gateway: string, model: string): string {
  const codex = `[model_providers.gateway]\nname = "gateway"\nbase_url = "${gateway}/v1"\nenv_key = "OPENAI_API_KEY"`;
  const opencode = {
    provider: { anthropic: { options: { baseURL: `${gateway}/anthropic/v1` }, models: { [model]: {} } } },
  };
  return tempFolder({
    '.codex/config.toml': `model_provider = "gateway"\n${codex}\n`,
    '.gemini/settings.json': JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } } }),
    '.config/opencode/opencode.json': JSON.stringify(opencode),
  });
}

export async function checkBudget(client: ClientName, model: string, PATH: string): Promise<void> {
  const options = { cwd: tempFolder(), home: tempFolder() };
  writeFileSync(join(options.cwd, 'spent.jsonl'), JSON.stringify(chatRecord({ cost_usd: 5 })));
  const imported = await runCli(['import', 'spent.jsonl'], options);
  const set = await runCli(['budgets', 'set', 'default', '5', '--stop'], options);
  assert.match(set.stdout, /is spent already/, imported.stderr + set.stderr);
  const [provider, counter] = await Promise.all([startUpstream(), startUpstream()]);
  const env = { OPENAI_BASE_URL: provider.url, ANTHROPIC_BASE_URL: provider.url, GOOGLE_GEMINI_BASE_URL: provider.url };
  const proxy = startCli(['proxy', '--port', '0'], { ...options, env });
  try {
    const [, gateway] = await proxy.waitFor(/Gateway +(\S+)\s/);
    counter.answer = (request, response) => {
      const onward = httpRequest(`${gateway}${request.url}`, { method: request.method, headers: request.headers });
      request.pipe(onward.on('error', () => response.destroy()));
      onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)));
    };
    const HOME = clientHome(counter.url, model);
    const [program, ...args] = COMMANDS[client](model);
    const child = spawn(program, args, {
      cwd: HOME,
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: 60_000,
      env: {
        ...{ HOME, PATH, NODE_ENV: 'production', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
        ...{ OPENAI_API_KEY: 'dummy', ANTHROPIC_API_KEY: 'dummy', GEMINI_API_KEY: 'dummy' },
        ANTHROPIC_BASE_URL: `${counter.url}/anthropic`,
        GOOGLE_GEMINI_BASE_URL: `${counter.url}/gemini`,
        OPENCODE_DISABLE_MODELS_FETCH: 'true',
      },
    });
    const output = (await Promise.all([text(child.stdout), text(child.stderr)])).join('\n');
    const posts = ({ requests }: typeof counter): unknown[] =>
      requests.flatMap(({ method, url }) => (method === 'POST' ? url : []));
    assert.ok(output.includes("The team 'default' has spent its monthly budget of $5.00"), proxy.output() + output);
    assert.equal(posts(counter).length, 1, `${posts(counter)}\n${output}`);
    assert.deepEqual(posts(provider), []);
    console.log(`${client} past a budget: one call, and it shows ${/^.*has spent its.*$/m.exec(output)?.[0]}`);
  } finally {
    await Promise.all([proxy.stop(), provider.close(), counter.close()]);
  }
}
