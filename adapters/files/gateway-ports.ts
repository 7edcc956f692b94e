import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { hasEnded } from '@/adapters/process-ended';

// Each gateway leaves an empty file named PORT-PID, by which other commands know a base URL for our own.

function folder(): string {
  return join(dataFolder(), 'gateways');
}

/** Returns the function that takes the note away again. */
export function noteGatewayPort(port: number): () => void {
  const file = join(folder(), `${port}-${process.pid}`);
  mkdirSync(folder(), { recursive: true });
  writeFileSync(file, '');
  return (): void => rmSync(file, { force: true });
}

/** The ports of the gateways that are running on this data folder. */
export function gatewayPorts(): number[] {
  const notes = existsSync(folder()) ? readdirSync(folder()) : [];
  return notes.flatMap((note) => {
    const [port = 0, pid = 0] = note.split('-').map(Number);
    return pid > 0 && !hasEnded(pid) ? port : [];
  });
}
