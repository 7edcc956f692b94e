/** The items whose text holds every word of the search, in any case. */
export function searchList<Item>(items: Item[], search: string | null, textOf: (item: Item) => string): Item[] {
  const words = search?.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function searchPrompts<Prompt extends { id: string; text: string }>(
  prompts: Prompt[],
  search: string | null,
): Prompt[] {
  return searchList(prompts, search, ({ id, text }) => `${id} ${text}`);
}
