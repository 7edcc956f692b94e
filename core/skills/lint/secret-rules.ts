import { secretLines } from '@/core/secrets/secret-lines';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { type LintFinding, warning } from './finding';

const FIX = 'Name an environment variable instead, and replace the secret if it is real.';

export function checkSecrets({ files }: SkillSnapshot): LintFinding[] {
  return files.flatMap(({ path, content }) =>
    secretLines(textOf(content) ?? '').map((line) =>
      path === SKILL_FILE
        ? warning('secret', line, 'This line holds what looks like a secret.', FIX)
        : warning('secret', 1, `${path}:${line} holds what looks like a secret.`, FIX),
    ),
  );
}
