/** The start of a text, with a note that tells a model how much it is not seeing. */
export function capText(text: string, length: number, advice: string = ''): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}\n[cut at ${length} of ${text.length} characters${advice}]`;
}
