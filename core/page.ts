export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

/** `rows` were read with a limit of one more than `limit`, which tells whether another page follows. */
export function pageFrom<Row>(rows: Row[], limit: number, cursorOf: (last: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next_cursor: last === undefined ? null : cursorOf(last) };
}
