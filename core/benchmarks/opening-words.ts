/** With a hash, they are the id of a prompt that was given none. */
export function openingWords(text: string): string[] {
  const start = text.slice(0, 200).toLowerCase();
  return (start.match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? []).slice(0, 5);
}

/** Such an id only repeats the text beside it. */
export function isDerivedId(id: string, text: string): boolean {
  return /^(.+)-[0-9a-f]{6}$/.exec(id)?.[1] === openingWords(text).join('-');
}
