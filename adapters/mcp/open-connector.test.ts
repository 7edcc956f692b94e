// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a benchmark's variables are written.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { toolsFor } from '@/testing/benchmark-tools';
import { freePort } from '@/testing/free-port';
import { tempFolder } from '@/testing/temp-folder';
import { replying, startUpstream } from '@/testing/upstream';
import { supervisedCommand } from './connect-client';

const official = (name) => packagePath('node_modules', '@modelcontextprotocol', name, 'dist', 'index.js');
const fixture = (name) => packagePath('adapters', 'mcp', 'fixtures', name);
const node = (...args) => ({ command: process.execPath, args });
const everything = node(official('server-everything'), 'stdio');
const awkward = { ...node(fixture('awkward-server.mjs')), env: ['TOKEN'] };
const env = { TOKEN: 'dummy-token-1', OTHER: 'not-for-the-server' };
const namesOf = (trial) => trial.tools.map(({ name }) => name);

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap a process that has ended.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

describe('server-everything', () => {
  it('runs over stdio with only the variables named for it', async () => {
    const connectors = { everything: { ...everything, env: { TOKEN: '${TOKEN}', LEVEL: '${LEVEL:-verbose}' } } };
    const trial = (await toolsFor({ connectors, tool_timeout_seconds: 2 }, { env })).forTrial();
    expect(await trial.call('get-sum', { a: 2, b: 3 })).toEqual({ result: expect.stringContaining('5'), error: null });
    expect((await trial.call('get-sum', { a: 'two' })).error).toContain('Invalid');
    expect((await trial.call('get-tiny-image', {})).result).toContain('[image: image/png]');

    const seen = JSON.parse((await trial.call('get-env', {})).result);
    expect(seen).toMatchObject({ TOKEN: '${TOKEN}', LEVEL: 'verbose' });
    expect(Object.keys(seen).filter((name) => /OTHER|SKILLGAUGE/.test(name))).toEqual([]);

    expect((await trial.call('trigger-long-running-operation', { duration: 30 })).error).toContain(
      'timed out after 2 s',
    );
    expect((await trial.call('echo', { message: 'still here' })).result).toContain('still here');
  });

  it('runs over streamable HTTP, and its session is ended', async ({ onTestFinished }) => {
    const port = await freePort();
    const args = ['--import', fixture('listen-on-loopback.mjs'), official('server-everything'), 'streamableHttp'];
    const server = spawn(process.execPath, args, { env: { PORT: String(port) } });
    onTestFinished(() => void server.kill('SIGKILL'));
    let output = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { timeout: 50_000 }).toContain('listening');

    const toolbox = await toolsFor(
      { connectors: ['remote'] },
      { connectors: { remote: { url: '${MCP_URL}' } }, env: { MCP_URL: `http://127.0.0.1:${port}/mcp` } },
    );
    expect((await toolbox.forTrial().call('echo', { message: 'hello' })).result).toBe('Echo: hello');
    await toolbox.close();
    await expect.poll(() => output).toContain('termination request');
  });
});

it('runs server-filesystem in the workspace, and knows which tools only read', async () => {
  const workspace = tempFolder({ 'data/note.txt': 'Hello' });
  const connectors = { files: node(official('server-filesystem'), 'data') };
  const trial = (await toolsFor({ connectors: ['files'] }, { connectors, workspace })).forTrial();
  expect((await trial.call('read_text_file', { path: join(workspace, 'data/note.txt') })).result).toBe('Hello');
  expect((await trial.call('read_text_file', { path: join(workspace, 'data/gone.txt') })).error).toContain('ENOENT');
  expect([trial.isReadOnly('read_text_file', {}), trial.isReadOnly('write_file', {})]).toEqual([true, false]);
});

describe('an awkward server', () => {
  it('has every page of its tools read, under names that providers accept and no other tool has', async () => {
    const trial = (await toolsFor({ connectors: { a: awkward } }, { env })).forTrial();
    expect(namesOf(trial)).toEqual(['http_request', 'pids', 'echo', 'tickets_list', 'crash', 'a__http_request']);
    expect(trial.tools[1].description).toBe('Uses ${TOKEN}');
    expect((await trial.call('tickets_list', {})).result).toBe('called tickets.list');
  });

  it('shares a name with another under its own prefix', async () => {
    const connectors = { a: awkward, b: awkward };
    const trial = (await toolsFor({ connectors }, { env })).forTrial();
    expect(await trial.call('a__pids', {})).not.toEqual(await trial.call('b__pids', {}));
    const common_asserts = [{ type: 'tool_not_called', tool: 'echo' }];
    await expect(toolsFor({ connectors, common_asserts }, { env })).rejects.toThrow('write a__echo or b__echo');
  });

  it('fails the call when it crashes, with what it wrote', async () => {
    const trial = (await toolsFor({ connectors: { a: awkward } }, { env })).forTrial();
    expect((await trial.call('crash', {})).error).toBe(
      'the server ended with exit code 1. It wrote: Bad token ${TOKEN}',
    );
  });

  it('is gone after closing, and so is its child', async () => {
    const toolbox = await toolsFor({ connectors: { a: awkward } }, { env });
    const { pids } = JSON.parse((await toolbox.forTrial().call('pids', {})).result);
    expect(pids.filter(isRunning)).toHaveLength(2);
    await toolbox.close();
    await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  });

  it('is gone once its input closes, as it does when Skillgauge is killed', async () => {
    const { command, args } = supervisedCommand(awkward.command, awkward.args);
    const supervisor = spawn(command, args);
    supervisor.stdin.write(`${JSON.stringify({ id: 1, method: 'tools/call', params: { name: 'pids' } })}\n`);
    const { pids } = JSON.parse(await once(supervisor.stdout, 'data')).result.structuredContent;
    supervisor.stdin.destroy();
    await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  });
});

describe('a connector that cannot be opened', () => {
  it('is named, with the cause', async () => {
    await expect(toolsFor({ connectors: { a: { command: 'no-such-server' } } })).rejects.toThrow(
      /"a" could not be opened.*"no-such-server" was not found/,
    );
    await expect(toolsFor({ connectors: { a: { ...awkward, cwd: 'gone' } } }, { env })).rejects.toThrow(
      'gone does not exist',
    );
  });

  it('got its headers, whose values stay out of the message', async ({ onTestFinished }) => {
    const server = await startUpstream();
    onTestFinished(server.close);
    server.answer = replying(`Unknown key ${env.TOKEN}`, {}, 403);
    const connectors = { a: { url: server.url, headers: { 'x-api-key': '${TOKEN}' } } };
    await expect(toolsFor({ connectors }, { env })).rejects.toThrow('HTTP 403 Forbidden: Unknown key ${TOKEN}');
    expect(server.requests[0].headers['x-api-key']).toBe(env.TOKEN);
  });
});
