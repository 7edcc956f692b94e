import { maskSecrets } from './mask';

/** The lines, from 1, on which a secret starts. */
export function secretLines(text: string): number[] {
  const masked = maskSecrets(text);
  if (masked === text) return [];
  const kept = new Set(masked.split(/\r\n?|\n/));
  const lines = text.split(/\r\n?|\n/);
  // A private key runs on over lines that are no secret when read alone.
  return lines.flatMap((line, at) =>
    !kept.has(line) && (at === 0 || kept.has(lines[at - 1] ?? '') || maskSecrets(line) !== line) ? at + 1 : [],
  );
}
