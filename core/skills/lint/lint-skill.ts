import { basename, dirname } from 'node:path';
import type { TokenCounter } from '@/core/count-tokens';
import { maskSecrets } from '@/core/secrets/mask';
import { secretLines } from '@/core/secrets/secret-lines';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { checkSize, checkSteps } from './body-rules';
import { error, type LintFinding, warning } from './finding';
import { checkFormat } from './format-rules';
import { outlineOf } from './outline';
import { checkReferences } from './reference-rules';

const SECRET_FIX = 'Name an environment variable instead, and replace the secret if it is real.';

function checkSecrets({ files }: SkillSnapshot): LintFinding[] {
  return files.flatMap(({ path, content }) =>
    secretLines(textOf(content) ?? '').map((line) =>
      path === SKILL_FILE
        ? warning('secret', line, 'This line holds what looks like a secret.', SECRET_FIX)
        : warning('secret', 1, `${path}:${line} holds what looks like a secret.`, SECRET_FIX),
    ),
  );
}

function* checkFile({ files, text }: SkillSnapshot, fileName: string): Generator<LintFinding> {
  // The mark is all that decoding drops.
  if (files.find(({ path }) => path === SKILL_FILE)?.content.length !== Buffer.byteLength(text)) {
    const message = 'The file starts with a byte order mark (BOM), which hides the frontmatter from strict readers.';
    yield error('byte-order-mark', 1, message, 'Save it as UTF-8 without BOM.');
  }
  if (text.includes('\r')) {
    const line = text.slice(0, text.indexOf('\r')).split('\n').length;
    const message = 'Lines end in CRLF, which some readers take into the values.';
    yield warning('line-endings', line, message, 'Save it with LF line endings.');
  }
  if (fileName !== SKILL_FILE) {
    const fix = `Save it as ${SKILL_FILE} in a folder named after the skill.`;
    yield warning('file-name', 1, `Agents look for ${SKILL_FILE}, not ${fileName}.`, fix);
  }
}

/**
 * Every finding, in line order. `path` is the skill's file, absolute; without it the folder's name is not checked.
 * Without `count`, only the quick rules are checked: those of the format and of references.
 */
export function lintSkill(snapshot: SkillSnapshot, path: string | null, count: TokenCounter | null): LintFinding[] {
  const fileName = path === null ? SKILL_FILE : basename(path);
  const folder = path !== null && fileName === SKILL_FILE ? basename(dirname(path)) : null;
  const lines = snapshot.text.replace(/\r?\n$/, '').split(/\r\n?|\n/);
  const { findings, body_line } = checkFormat(lines, folder);
  const outline = outlineOf(lines, body_line);
  return [
    ...checkFile(snapshot, fileName),
    ...findings,
    ...checkReferences(outline, snapshot),
    ...(count ? [...checkSize(outline, count), ...checkSteps(outline), ...checkSecrets(snapshot)] : []),
  ]
    .map((finding) => ({ ...finding, message: maskSecrets(finding.message), fix: maskSecrets(finding.fix) }))
    .sort((a, b) => a.line - b.line);
}

/** `other` is the file of a different skill that has the same name. */
export function nameClash({ text, name }: SkillSnapshot, other: string): LintFinding {
  const line = text.split('\n').findIndex((one) => one.startsWith('name:')) + 1 || 1;
  const message = `${other} has the same name, "${name}", and an agent sees only one of them.`;
  return error('duplicate-name', line, message, 'Rename one of them, and its folder.');
}

export function unreadable(reason: string): LintFinding {
  return error('unreadable', 1, reason, 'Correct this, then lint again.');
}
