import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { hasEnded } from '@/adapters/process-ended';
import { isOutOfSpace } from '@/core/errors';

// Each gateway leaves an empty file named PORT-PID, so that other commands can find it and recognise its URL.

const PRIVATE = '-private';

function folder(): string {
  return join(dataFolder(), 'gateways');
}

/** Returns the function that removes the file again. */
export function noteGatewayPort(port: number, shared: boolean = true): () => void {
  const file = join(folder(), `${port}-${process.pid}${shared ? '' : PRIVATE}`);
  try {
    mkdirSync(folder(), { recursive: true });
    writeFileSync(file, '');
  } catch (error) {
    // Calls must pass on a full disk too.
    if (!isOutOfSpace(error)) throw error;
  }
  return (): void => rmSync(file, { force: true });
}

/** The ports of the gateways that are running on this data folder. */
export function gatewayPorts(which: 'all' | 'shared' = 'all'): number[] {
  const notes = existsSync(folder()) ? readdirSync(folder()) : [];
  return notes.flatMap((note) => {
    if (which === 'shared' && note.endsWith(PRIVATE)) return [];
    const [port = 0, pid = 0] = note.split('-').map(Number);
    return pid > 0 && !hasEnded(pid) ? port : [];
  });
}
