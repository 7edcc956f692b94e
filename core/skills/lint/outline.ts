import { excerpt } from '@/core/text';

export interface Line {
  number: number;
  text: string;
}

export interface Section {
  title: string;
  line: number;
  last_line: number;
  prose: Line[];
}

export interface Outline {
  /** All of SKILL.md, without line endings. */
  lines: string[];
  /** The number of the body's first line. */
  first: number;
  prose: Line[];
  sections: Section[];
}

/** The lines from `first` on that are not in a code fence. */
function proseLines(lines: string[], first: number): Line[] {
  let open: string | undefined;
  return lines.slice(first - 1).flatMap((text, index) => {
    const [, fence, info] = /^\s*(`{3,}|~{3,})(.*)/.exec(text) ?? [];
    if (open === undefined && fence && !info?.includes('`')) open = fence;
    else if (open === undefined) return { number: first + index, text };
    else if (fence?.startsWith(open) && !info?.trim()) open = undefined;
    return [];
  });
}

/** The parts of a body: what lies under the headings of the highest level that has several. */
function sectionsOf(prose: Line[], lastLine: number): Section[] {
  const headings = prose.flatMap(({ number, text }, index) => {
    const [, marks, title = ''] = /^(#{1,6}) (.*)/.exec(text) ?? [];
    return marks ? { line: number, index, depth: marks.length, title: excerpt(title, 60) } : [];
  });
  const level = [1, 2, 3, 4].find((depth) => headings.filter((heading) => heading.depth === depth).length > 1) ?? 0;
  const tops = headings.filter(({ depth }) => depth <= level);
  return tops.flatMap(({ line, title, depth, index }, place) => {
    const next = tops[place + 1];
    const last_line = next ? next.line - 1 : lastLine;
    return depth === level ? { title, line, last_line, prose: prose.slice(index, next?.index) } : [];
  });
}

export function outlineOf(lines: string[], first: number): Outline {
  const prose = proseLines(lines, first);
  return { lines, first, prose, sections: sectionsOf(prose, lines.length) };
}

export function named({ title, line, last_line }: Section): string {
  return `"${title}" (lines ${line}-${last_line})`;
}
