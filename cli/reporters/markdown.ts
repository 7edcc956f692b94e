import { safeText } from '@/cli/output';
import { excerpt } from '@/core/text';

/** As a code span, where a prompt or a reply can be no link, image, mention or HTML, and cannot end a table cell. */
export function quoted(text: string, length: number = 300): string {
  const inner = safeText(excerpt(text, length)).replaceAll('`', "'").replaceAll('|', '¦');
  return inner === '' ? '' : `\`${inner}\``;
}

/** The cells are Markdown already. */
export function markdownTable(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
