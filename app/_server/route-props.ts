import { createLoader, parseAsInteger, type SearchParams } from 'nuqs/server';

/** What Next hands a page. `Segment` names the parameter in its path, if it has one. */
export interface RouteProps<Segment extends string = never> {
  params: Promise<Record<Segment, string>>;
  searchParams: Promise<SearchParams>;
}

export const loadPage = createLoader({ page: parseAsInteger.withDefault(1) });
