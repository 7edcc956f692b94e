import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { SkillgaugeError } from '@/core/errors';
import type { JsonObject } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { lineAt } from '@/core/yaml/source-map';

// These errors never quote the file, since the line at fault may hold a secret.

function likelyFix(text: string): string {
  if (/^```/m.test(text)) return ' Remove the ``` lines.';
  if (/[“”]/.test(text)) return ' Use straight quotes in place of curly ones.';
  return text.includes('\u00a0') ? ' Replace its non-breaking spaces with plain ones.' : '';
}

/** JSON that may have comments and trailing commas. */
export function readJsonc(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new SkillgaugeError('too_large', `${file}: nested deeper than the limit of ${LIMITS.nesting}.`);
  }
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new SkillgaugeError(
    'invalid',
    `${file}:${lineAt(text, first.offset)}: not valid JSON (${cause}).${likelyFix(text)}`,
  );
}

export function readToml(text: string, file: string): JsonObject {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new SkillgaugeError(
      'invalid',
      `${file}:${error.line}: ${error.message.split('\n', 1)[0]}.${likelyFix(text)}`,
    );
  }
}
