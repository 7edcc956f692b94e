/** The start of a text, with a note that tells a model how much it is not seeing. */
export function capText(text: string, length: number, advice: string = ''): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}\n[cut at ${length} of ${text.length} characters${advice}]`;
}

/** A total or an error tends to come last, so it is the middle that goes. */
export function withoutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  const note = `[${text.length - 2 * half} of ${text.length} characters are left out here]`;
  return `${text.slice(0, half)}\n${note}\n${text.slice(text.length - half)}`.toWellFormed();
}
