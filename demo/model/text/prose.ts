/** Paragraphs, list items and table rows, each exactly as written. A fenced block stays with the text before it. */
export function passagesOf(markdown: string): string[] {
  return markdown
    .split(/\r?\n(?:[ \t]*\r?\n)+(?!\s*```)|\r?\n(?=[ \t]*(?:[-*+] |\d+[.)] |\||#))/)
    .map((passage) => passage.trim())
    .filter((passage) => passage !== '');
}

export function sentencesOf(passage: string): string[] {
  return passage.replace(/\s+/g, ' ').split(/(?<=[.!?]) /);
}

const CODE = /```\w*\r?\n([\s\S]*?)```|`([^`]+)`/g;

/** Each inline code span, and each line of a fenced block. */
export function codeIn(text: string): string[] {
  return [...text.matchAll(CODE)].flatMap(([, fenced, inline = '']) =>
    (fenced?.trim().split('\n') ?? [inline]).map((code) => code.replace(/\s+/g, ' ').trim()),
  );
}

export function withoutCode(text: string): string {
  return text.replace(CODE, ' ');
}

/** The same text with `change` applied to its code alone. */
export function changeCode(text: string, change: (code: string) => string): string {
  return text.replace(CODE, (code) => change(code));
}

export function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
