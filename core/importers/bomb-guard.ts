import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import type { InputReader } from './input-reader';

const BARREN_BYTES = 4 * LIMITS.documentBytes;
const BARREN_LINES = 100_000;

/**
 * Stops a compression bomb long before the upload limit would. Real logs can pack a thousandfold too, so the sign is not the
 * ratio but a long stretch with nothing in it.
 */
export function guardAgainstBombs(reader: InputReader): (bytes: number) => void {
  let since = { recognised: 0, entries: 0, bytes: 0 };
  return (bytes) => {
    if (reader.recognised > since.recognised)
      since = { recognised: reader.recognised, entries: reader.entries, bytes: 0 };
    else since.bytes += bytes;
    if (since.bytes <= BARREN_BYTES && reader.entries - since.entries <= BARREN_LINES) return;
    const stretch =
      since.bytes > BARREN_BYTES
        ? `${BARREN_BYTES / 2 ** 20} MB (the limit for one line is ${LIMITS.documentBytes / 2 ** 20} MB)`
        : `the limit of ${BARREN_LINES.toLocaleString('en-US')} lines`;
    throw new SkillgaugeError('too_large', `The data unpacks to over ${stretch} without a capture.`);
  };
}
