import { excerpt } from '@/core/text';
import { type CutText, cutTexts } from '@/core/yaml/cut-text';
import type { Mistake } from '@/core/yaml/mistakes';
import { parseYaml } from '@/core/yaml/parse-yaml';
import { lineAt } from '@/core/yaml/source-map';

/** Keys under which there is text for a model or an assertion. After a name, path or setting, `#` starts a comment. */
const TEXT_KEYS = new Set([
  'text',
  'turns',
  'system_prompt',
  'description',
  'examples',
  'value',
  'reference',
  'contains',
  'match',
  'schema',
  'result',
  'error',
]);

const MOST_WARNINGS = 10;
const FIX = 'Put the text in quotes, or two spaces before a comment';

function isText({ path, kept }: CutText): boolean {
  return path.some((key) => TEXT_KEYS.has(key)) && !/^(?:-?[\d.]+|true|false)$/.test(kept);
}

/** `text: Where is order #1042?` is valid YAML for "Where is order", and never what its author meant. */
export function commentMistakes(text: string, file: string): Mistake[] {
  return cutTexts(text, () => parseYaml(text, file).events)
    .filter((cut) => cut.is_likely && isText(cut))
    .map(({ path, lost }) => ({
      path: path.map((key) => (/^\d+$/.test(key) ? Number(key) : key)),
      message: `YAML reads "${excerpt(lost, 40)}" as a comment, which cuts this text short. ${FIX}`,
    }));
}

/** `text: Press # to go on` cannot be told from a text with a comment after it, so it loads, with a warning. */
export function commentWarnings(text: string, file: string): string[] {
  return cutTexts(text, () => parseYaml(text, file).events)
    .filter(isText)
    .slice(0, MOST_WARNINGS)
    .map(
      ({ offset, lost }) => `${file}:${lineAt(text, offset)}: YAML reads "${excerpt(lost, 40)}" as a comment. ${FIX}.`,
    );
}
