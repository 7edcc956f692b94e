// The part of `npm run check:clients` that runs without a network. Its argument lists the clients and their folders.
import type { ClientName } from '@/core/clients/profiles';
import setUpRunFolder from '@/testing/global-setup';
import { clientPath, REAL_CLIENTS } from '@/testing/real-clients';
import { checkBudget } from './check-budget';
import { checkLaunch } from './check-launch';
import { checkSetup, checkSkillBenchmark } from './check-own-skill';
import { checkChoice, checkCode, checkTrial } from './check-trial';

process.on('exit', setUpRunFolder());
await checkTrial('builtin', 'gpt-5.4-mini');
await checkTrial('command', 'gpt-5.4-mini');
for (const [client, modules] of JSON.parse(process.argv[2] ?? '') as [ClientName, string][]) {
  const path = clientPath(client, modules);
  await checkTrial(client, REAL_CLIENTS[client].model, path);
  await checkChoice(client, REAL_CLIENTS[client].model, path);
  await checkCode(client, REAL_CLIENTS[client].model, path);
  await checkSetup(client, REAL_CLIENTS[client].model, path);
  await checkSkillBenchmark(client, REAL_CLIENTS[client].model, path);
  await checkBudget(client, REAL_CLIENTS[client].model, path);
  if (client === 'codex' || client === 'gemini') await checkLaunch(client, path);
}
