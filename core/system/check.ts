import { explainError } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { maskSecrets } from '@/core/secrets/mask';

/** `fail`: something does not work. `warn`: it works, or is not needed yet, but deserves a look. */
export interface Finding {
  status: 'ok' | 'warn' | 'fail' | 'skipped';
  detail: string;
  fix: string | null;
}

export interface Check extends Finding {
  name: string;
}

export const fine = (detail: string): Finding => ({ status: 'ok', detail, fix: null });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail, fix: null });
export const warning = (detail: string, fix: string): Finding => ({ status: 'warn', detail, fix });
export const failure = (detail: string, fix: string): Finding => ({ status: 'fail', detail, fix });

/** A look that throws is a failure with that error's words, and `fix` is what to do about it. */
export async function check(
  name: string,
  fix: string,
  look: () => Promise<Finding | Finding[]> | Finding | Finding[],
): Promise<Check[]> {
  try {
    return [await look()].flat().map((finding) => ({ name, ...finding }));
  } catch (error) {
    return [{ name, ...failure(maskSecrets(messageOf(explainError(error))), fix) }];
  }
}
