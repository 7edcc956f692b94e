import { basename, dirname } from 'node:path';
import type { TokenCounter } from '@/core/count-tokens';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { error, type LintFinding, warning } from './finding';
import { checkFormat } from './format-rules';
import { outlineOf } from './outline';
import { checkReferences } from './reference-rules';
import { checkSecrets } from './secret-rules';
import { checkSize } from './size-rules';
import { checkSteps } from './step-rules';

function* checkFile({ files, text }: SkillSnapshot, fileName: string): Generator<LintFinding> {
  // The mark is all that decoding drops.
  if (files.find(({ path }) => path === SKILL_FILE)?.content.length !== Buffer.byteLength(text)) {
    const message = 'The file starts with a byte order mark (BOM), which hides the frontmatter from strict readers.';
    yield error('byte-order-mark', 1, message, 'Save it as UTF-8 without BOM.');
  }
  if (text.includes('\r')) {
    const line = text.slice(0, text.indexOf('\r')).split('\n').length;
    yield warning(
      'line-endings',
      line,
      'Lines end in CRLF, which some readers take into the values.',
      'Save it with LF line endings.',
    );
  }
  if (fileName !== SKILL_FILE) {
    yield warning(
      'file-name',
      1,
      `Agents look for ${SKILL_FILE}, not ${fileName}.`,
      `Save it as ${SKILL_FILE} in a folder named after the skill.`,
    );
  }
}

/** Every finding, in line order. `path` is the skill's file, absolute; without it the folder's name is not checked. */
export function lintSkill(snapshot: SkillSnapshot, path: string | null, count: TokenCounter): LintFinding[] {
  const fileName = path === null ? SKILL_FILE : basename(path);
  const folder = path !== null && fileName === SKILL_FILE ? basename(dirname(path)) : null;
  const lines = snapshot.text.replace(/\r?\n$/, '').split(/\r\n?|\n/);
  const { findings, body_line } = checkFormat(lines, folder);
  const outline = outlineOf(lines, body_line);
  return [
    ...checkFile(snapshot, fileName),
    ...findings,
    ...checkReferences(
      outline.prose,
      snapshot.files.map((file) => file.path),
    ),
    ...checkSize(outline, count),
    ...checkSteps(outline),
    ...checkSecrets(snapshot),
  ]
    .map((finding) => ({ ...finding, message: maskSecrets(finding.message), fix: maskSecrets(finding.fix) }))
    .sort((a, b) => a.line - b.line);
}
