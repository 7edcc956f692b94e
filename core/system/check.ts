import { explainError } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { maskSecrets } from '@/core/secrets/mask';

/** `fail`: something does not work. `warn`: it works, or is not needed yet, but deserves a look. */
export interface CheckResult {
  status: 'ok' | 'warn' | 'fail' | 'skipped';
  detail: string;
  fix: string | null;
}

export interface Check extends CheckResult {
  name: string;
}

export const fine = (detail: string): CheckResult => ({ status: 'ok', detail, fix: null });
export const skipped = (detail: string): CheckResult => ({ status: 'skipped', detail, fix: null });
export const warning = (detail: string, fix: string): CheckResult => ({ status: 'warn', detail, fix });
export const failure = (detail: string, fix: string): CheckResult => ({ status: 'fail', detail, fix });

/** If `run` throws, the check fails with that error's message, and `fix` is what to do about it. */
export async function check(
  name: string,
  fix: string,
  run: () => Promise<CheckResult | CheckResult[]> | CheckResult | CheckResult[],
): Promise<Check[]> {
  try {
    return [await run()].flat().map((finding) => ({ name, ...finding }));
  } catch (error) {
    return [{ name, ...failure(maskSecrets(messageOf(explainError(error))), fix) }];
  }
}
