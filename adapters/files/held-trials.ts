import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '@/adapters/env';
import type { CaptureRecord } from '@/core/capture/record';
import { isObject, tryParseJson } from '@/core/json';
import { maskSecrets } from '@/core/secrets/mask';

/** A run's finished trials that are not yet in the database. They are not synced: the page cache outlives a killed process. */
export interface HeldTrials {
  /** Returns the function that lets go of the trial, or null if the disk would not take it. */
  hold(record: CaptureRecord): (() => void) | null;
  /** What an executor that was killed has left. */
  left(): CaptureRecord[];
  clear(): void;
}

export function heldTrials(runId: string): HeldTrials {
  const folder = join(dataFolder(), 'trials', runId);
  let made = false;
  return {
    hold(record) {
      const file = join(folder, randomUUID());
      try {
        if (!made) mkdirSync(folder, { recursive: true, mode: 0o700 });
        made = true;
        writeFileSync(file, maskSecrets(JSON.stringify(record)), { mode: 0o600 });
      } catch {
        return null;
      }
      return (): void => rmSync(file, { force: true });
    },
    // A file that the kill cut short is no JSON.
    left: () =>
      (existsSync(folder) ? readdirSync(folder) : [])
        .map((name) => tryParseJson(readFileSync(join(folder, name), 'utf8')))
        .filter(isObject),
    clear(): void {
      rmSync(folder, { recursive: true, force: true });
      made = false;
    },
  };
}
