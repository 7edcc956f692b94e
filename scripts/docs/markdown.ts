export const GENERATED = '<!-- Written from the code by `npm run docs:generate`. -->';

export function code(text: unknown): string {
  return `\`${text}\``;
}

export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export function blocks(...parts: string[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** As GitHub makes it. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}
