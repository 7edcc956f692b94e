import { z } from 'zod';
import type { Environment } from '@/core/models/clouds';

export type { Environment };

export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'give the name of a variable, such as API_KEY, with no "$" and no value');

const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^${}]*))?\}|\$([A-Za-z_]\w*)/g;

export interface VariableReference {
  name: string;
  /** From `${NAME:-fallback}`. */
  fallback: string | undefined;
  /** As it was written. */
  source: string;
}

/** A script's own `$variable` is not meant for us. */
function isMeantForUs({ name, source }: VariableReference): boolean {
  return source.startsWith('${') || name === name.toUpperCase();
}

/** `${NAME}`, or `${NAME:-fallback}`. */
export function referenceTo(name: string, fallback?: string): string {
  return `\${${name}${fallback === undefined ? '' : `:-${fallback}`}}`;
}

/** The variables that a connector's text refers to. */
export function referencesIn(text: string): VariableReference[] {
  const references: VariableReference[] = [];
  replaceReferences(text, (reference) => {
    references.push(reference);
    return '';
  });
  return references;
}

export function fillVariables(text: string, env: Environment): string {
  return replaceReferences(text, ({ name, fallback }) => env[name] || (fallback ?? ''));
}

/** Replaces the variables that a connector's text refers to, and leaves a script's own as they are. */
export function replaceReferences(text: string, replace: (reference: VariableReference) => string): string {
  return replaceVariables(text, (found) => (isMeantForUs(found) ? replace(found) : found.source));
}

/** Replaces each `${NAME}` and `$NAME` in one pass, so a value that holds a `$` is never filled in again. */
export function replaceVariables(text: string, replace: (reference: VariableReference) => string): string {
  return text.replace(REFERENCE, (source: string, braced?: string, fallback?: string, bare?: string) =>
    replace({ name: braced ?? bare ?? '', fallback, source }),
  );
}
