// A small agent of the kind that a benchmark names by its command: a Chat Completions loop with a shell and the
// benchmark's MCP tools, which keeps its conversation in its home folder.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const { HOME, OPENAI_BASE_URL, OPENAI_API_KEY, SKILLGAUGE_MODEL, SKILLGAUGE_MCP_CONFIG, SKILLGAUGE_SYSTEM_PROMPT } =
  process.env;
const HISTORY = `${HOME}/history.json`;

async function post(url, body, headers) {
  const sent = { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers };
  const response = await fetch(url, { method: 'POST', headers: sent, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function bash({ command }) {
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command]);
  return `${status === 0 ? '' : `Exit code ${status}\n`}${stdout}${stderr}`;
}

const handlers = { bash };
const functions = [{ name: 'bash', parameters: { type: 'object', properties: { command: { type: 'string' } } } }];
for (const { url } of Object.values(JSON.parse(readFileSync(SKILLGAUGE_MCP_CONFIG, 'utf8')).mcpServers)) {
  const ask = async (method, params) => (await post(url, { jsonrpc: '2.0', id: 1, method, params })).result;
  for (const { name, inputSchema } of (await ask('tools/list')).tools) {
    functions.push({ name, parameters: inputSchema });
    handlers[name] = async (input) => (await ask('tools/call', { name, arguments: input })).content[0].text;
  }
}

const messages = existsSync(HISTORY)
  ? JSON.parse(readFileSync(HISTORY, 'utf8'))
  : [{ role: 'system', content: SKILLGAUGE_SYSTEM_PROMPT }];
messages.push({ role: 'user', content: readFileSync(0, 'utf8') });
const tools = functions.map((definition) => ({ type: 'function', function: definition }));
while (messages.at(-1).role !== 'assistant') {
  const request = { model: SKILLGAUGE_MODEL, messages, tools };
  const { choices } = await post(`${OPENAI_BASE_URL}/chat/completions`, request, {
    authorization: `Bearer ${OPENAI_API_KEY}`,
  });
  messages.push(choices[0].message);
  for (const { id, function: call } of choices[0].message.tool_calls ?? []) {
    messages.push({ role: 'tool', tool_call_id: id, content: await handlers[call.name](JSON.parse(call.arguments)) });
  }
}
writeFileSync(HISTORY, JSON.stringify(messages));
console.log(messages.at(-1).content);
