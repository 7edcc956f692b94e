import { FAILSAFE_SCHEMA, load, parseEvents, YAMLException } from 'js-yaml';
import { closestWord } from '@/core/closest-word';
import { formatCount } from '@/core/format/number';
import { isObject, type JsonObject } from '@/core/json';
import { DESCRIPTION_LENGTH, splitFrontmatter } from '@/core/skills/parse-skill';
import { NAME_LIMIT, validName } from '@/core/skills/skill-name';
import { excerpt } from '@/core/text';
import { cutTexts } from '@/core/yaml/cut-text';
import { lineAt } from '@/core/yaml/source-map';
import { error, type LintFinding, warning } from './finding';

const KEYS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];
const COMPATIBILITY_LENGTH = 500;
/** Two lines of a wide editor. */
const BRIEF_DESCRIPTION = 300;

type LineOf = (key: string) => number;

function commentFindings(yaml: string, opening: number): LintFinding[] {
  return cutTexts(yaml, () => parseEvents(yaml, {}))
    .filter(({ path, is_likely }) => is_likely || path[0] === 'description')
    .map(({ path, offset, lost }) => {
      const message = `YAML reads "${excerpt(lost, 60)}" as a comment, so agents never see that part of "${path.join('.')}".`;
      const fix = 'Put the value in quotes, or the comment on a line of its own.';
      return warning('cut-at-comment', opening + lineAt(yaml, offset), message, fix);
    });
}

function yamlFindings(lines: string[], opening: number): LintFinding[] {
  try {
    const yaml = lines.join('\n');
    if (isObject(load(yaml, { schema: FAILSAFE_SCHEMA }))) return commentFindings(yaml, opening);
    return [error('frontmatter-yaml', opening + 1, 'The frontmatter has no keys.', 'Write each line as "key: value".')];
  } catch (cause) {
    const { mark, reason } = cause instanceof YAMLException ? cause : { mark: undefined, reason: 'it cannot be read' };
    const index = Math.min(mark?.line ?? 0, lines.length - 1);
    const key = /^([\w-]{1,64}): +(?:[@`%*]|[^"'].*:(?: |$))/.exec(lines[index] ?? '')?.[1];
    const fix = lines.some((line) => line.includes('\u00a0'))
      ? 'Replace the no-break spaces (U+00A0) with plain ones.'
      : key
        ? `Quote the value of "${key}", or write "${key}: >-" and indent the value on the next line. Plain YAML text cannot hold ": " or start with "@".`
        : 'Give each key once, indent with spaces, and close every quote and bracket.';
    return [error('frontmatter-yaml', opening + 1 + index, `The frontmatter is not valid YAML: ${reason}.`, fix)];
  }
}

function* nameFindings(name: string, line: number, folder: string | null): Generator<LintFinding> {
  const shown = excerpt(name, 80);
  if (name.normalize() !== validName(name)) {
    const rule = `1 to ${NAME_LIMIT} lowercase letters, digits and single inner hyphens`;
    yield error('name-format', line, `The name "${shown}" is not ${rule}.`, `Write "name: ${validName(name)}".`);
  }
  if (folder !== null && name.normalize() !== folder.normalize()) {
    const fix = `Rename the folder to "${validName(name)}", or write "name: ${validName(folder)}".`;
    yield error('name-folder', line, `The name "${shown}" differs from its folder, "${folder}".`, fix);
  }
}

function* descriptionFindings(description: string, line: number): Generator<LintFinding> {
  const length = [...description.trim()].length;
  const has = `The description has ${formatCount(length)} characters`;
  const fix = 'Say in a line or two what the skill does and when to use it. Move the rest into the body.';
  if (length > DESCRIPTION_LENGTH) {
    yield error('description-length', line, `${has}; the limit is ${DESCRIPTION_LENGTH}.`, fix);
  } else if (length > BRIEF_DESCRIPTION) {
    yield warning('description-budget', line, `${has}, which every call pays for; aim for ${BRIEF_DESCRIPTION}.`, fix);
  }
}

function* fieldFindings(fields: JsonObject, lineOf: LineOf, folder: string | null): Generator<LintFinding> {
  const { name, description, compatibility } = fields;
  const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
  if (isText(name)) yield* nameFindings(name, lineOf('name'), folder);
  else {
    const fix = `Write "name: ${validName(folder ?? 'my-skill')}".`;
    yield error('name-missing', lineOf('name'), 'The name is missing, or is not text.', fix);
  }
  if (isText(description)) yield* descriptionFindings(description, lineOf('description'));
  else {
    const fix = 'Write "description:" and, in quotes, what the skill does and when to use it.';
    yield error('description-missing', lineOf('description'), 'The description is missing, or is not text.', fix);
  }
  if (compatibility !== undefined && !(isText(compatibility) && [...compatibility].length <= COMPATIBILITY_LENGTH)) {
    const message = `"compatibility" is not text of 1 to ${COMPATIBILITY_LENGTH} characters.`;
    const fix = 'Name what the skill needs in a sentence, or remove it.';
    yield error('field-value', lineOf('compatibility'), message, fix);
  }
  const { metadata = {} } = fields;
  if (!isObject(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    const fix = 'Indent "key: value" lines under it, with text for each value.';
    yield error('field-value', lineOf('metadata'), '"metadata" is not a map of keys to text.', fix);
  }
}

function unknownKey(key: string, line: number, given: Map<string, number>): LintFinding {
  const meant = closestWord(key, KEYS);
  const fix =
    meant && !given.has(meant) ? `Write "${meant}".` : 'Move it under "metadata", unless your agent reads it here.';
  return error('unknown-key', line, `"${excerpt(key, 60)}" is not a key of the Agent Skills format.`, fix);
}

function missingFrontmatter(lines: string[], opening: number): LintFinding {
  if (lines[opening - 1]?.trim() === '---') {
    const fix = 'Put a line of "---" after its last key.';
    return error('frontmatter-missing', opening, 'The frontmatter is never closed.', fix);
  }
  const fix = 'Start with "---", "name: …", "description: …" and "---", each on a line.';
  return error('frontmatter-missing', 1, 'There is no frontmatter.', fix);
}

/** The rules of the Agent Skills format. `lines` have no endings. */
export function checkFormat(lines: string[], folder: string | null): { findings: LintFinding[]; body_line: number } {
  const { lines: inside, fields, body } = splitFrontmatter(lines.join('\n'));
  const opening = lines.findIndex((line) => line.trim() !== '') + 1;
  if (body === lines.join('\n')) return { findings: [missingFrontmatter(lines, opening)], body_line: 1 };

  const closing = opening + inside.length + 1;
  const keyLines = new Map(
    inside.flatMap((line, index): Array<[string, number]> => {
      const key = /^["']?([^\s:#"'-][^:"']*)["']?:(?: |$)/.exec(line)?.[1];
      return key ? [[key.trim(), opening + 1 + index]] : [];
    }),
  );
  const findings = [
    ...[opening, closing]
      .filter((line) => lines[line - 1] !== '---')
      .map((line) =>
        error('frontmatter-fence', line, 'There is a space beside the "---".', 'Leave only "---" on this line.'),
      ),
    ...(opening > 1 ? [error('frontmatter-fence', 1, 'Blank lines come before the frontmatter.', 'Remove them.')] : []),
    ...yamlFindings(inside, opening),
    ...fieldFindings(fields, (key) => keyLines.get(key) ?? opening, folder),
    ...[...keyLines].flatMap(([key, line]) => (KEYS.includes(key) ? [] : unknownKey(key, line, keyLines))),
  ];
  return { findings, body_line: closing + 1 };
}
