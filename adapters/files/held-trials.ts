import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { isUuid } from '@/core/digest';
import { isObject, tryParseJson } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';

/** A run's finished trials that are not yet in the database. They are not synced: the page cache outlives a killed process. */
export interface HeldTrials {
  /** Writes a trial to disk. Returns the function that removes it again, or null if its JSON could not be made or written. */
  hold(json: () => string): (() => void) | null;
  /** What other processes hold here, or left when they were killed. */
  left(): { record: CaptureRecord; letGo(): void }[];
  /** Removes the folder if it is empty. */
  tidy(): void;
}

/** Workers on one data folder share a run's folder, so any file may be gone by now. */
function orNull<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch {
    return null;
  }
}

export function runsWithHeldTrials(): string[] {
  return (orNull(() => readdirSync(join(dataFolder(), 'trials'))) ?? []).filter(isUuid);
}

export function heldTrials(runId: string): HeldTrials {
  const folder = join(dataFolder(), 'trials', runId);
  const own = randomUUID();
  const remover = (name: string) => (): void => rmSync(join(folder, name), { force: true });
  let [count, made] = [0, false];
  return {
    hold(json) {
      const name = `${own}-${count++}`;
      const letGo = orNull(() => {
        if (!made) mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(join(folder, name), json(), { mode: 0o600 });
        return remover(name);
      });
      made = letGo !== null;
      return letGo;
    },
    left: () =>
      (orNull(() => readdirSync(folder)) ?? []).flatMap((name) => {
        if (name.startsWith(own)) return [];
        const record = tryParseJson(orNull(() => readFileSync(join(folder, name), 'utf8')) ?? '');
        if (isObject(record)) return { record, letGo: remover(name) };
        // A file that the kill cut short is no JSON.
        remover(name)();
        return [];
      }),
    tidy() {
      orNull(() => rmdirSync(folder));
      made = false;
    },
  };
}
