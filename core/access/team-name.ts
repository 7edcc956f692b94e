import { storableLabel } from '@/core/label';

const folded = (name: string): string => name.normalize('NFC').toLowerCase();

/**
 * Those of the known teams that a name can mean, whatever its letter case. Data from 0.1.0 may have teams that differ in
 * nothing else, and these stay apart: an exact spelling means that team alone.
 */
export function teamsMeant(name: string, known: readonly string[]): string[] {
  const label = storableLabel(name);
  if (known.includes(label)) return [label];
  const wanted = folded(label);
  return known.filter((team) => folded(team) === wanted);
}

/** The name as the first such team spells it, or else as it was given. */
export function spelledAs(name: string, known: readonly string[]): string {
  return teamsMeant(name, known)[0] ?? storableLabel(name);
}
