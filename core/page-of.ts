export interface Paging {
  /** From 1. */
  page: number;
  size: number;
  total: number;
}

/** A page past either end is the nearest that exists, since a link can outlive the list that it was made for. */
export function pageOf<Item>(all: readonly Item[], wanted: number, size: number): { items: Item[]; paging: Paging } {
  const page = Math.max(1, Math.min(wanted, Math.ceil(all.length / size)));
  return { items: all.slice((page - 1) * size, page * size), paging: { page, size, total: all.length } };
}
