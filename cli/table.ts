import pc from 'picocolors';
import { oneLine } from './output';

/** Plain aligned columns. Cells are made safe here. */
export function table(headings: string[], rows: string[][]): string {
  const cells = [headings, ...rows].map((row) => row.map(oneLine));
  const widths = headings.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return lines.map((line, index) => (index === 0 ? pc.dim(line.trimEnd()) : line.trimEnd())).join('\n');
}
