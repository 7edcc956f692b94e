// Under `npm test`, all other commands, threads and watchdogs come from the build.
import { expect, onTestFinished, test } from 'vitest';
import { CHAT_PATH, call, providersAt, startProxy, untilStored } from '@/testing/gateway';
import { startUpstream } from '@/testing/upstream';

test('a command runs from source, with its thread and its embedded Postgres', { timeout: 180_000 }, async () => {
  const upstream = await startUpstream();
  onTestFinished(() => upstream.close());
  const { port } = await startProxy([], { built: false, env: providersAt(upstream.url) });
  expect((await call(port, CHAT_PATH)).status).toBe(200);
  await untilStored(port);
});
