import { packagePath } from '@/adapters/package-files';
import { CLIENT_NAMES } from '@/core/clients/profiles';
import { downloadClient, REAL_CLIENTS, runWithoutNetwork } from '@/testing/real-clients';
import type { Row } from './frame/results';

const MOST_ADDED_SECONDS = 0.5;

export async function* run(): AsyncIterable<Row> {
  for (const client of CLIENT_NAMES) {
    const printed = runWithoutNetwork(
      packagePath('bench/trials/time-trials.ts'),
      [client, downloadClient(client)],
      ['ignore', 'pipe', 'inherit'],
    );
    const { trial, alone }: { trial: number; alone: number } = JSON.parse(printed);
    yield {
      work: `A trial on ${client} ${REAL_CLIENTS[client].version}, instant model`,
      ours: `${trial.toFixed(2)} s`,
      peer: `The client alone: ${alone.toFixed(2)} s`,
      ratio: `${trial >= alone ? '+' : ''}${(trial - alone).toFixed(2)} s`,
      target: `At most ${MOST_ADDED_SECONDS} s more`,
      met: trial - alone <= MOST_ADDED_SECONDS,
    };
  }
}
