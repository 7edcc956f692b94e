import { type UseQueryStatesKeysMap, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import { useTransition } from 'react';

/** URL parameters that the server renders the page by. `loading` is true until it has answered a change. */
export function useServerParams<Parsers extends UseQueryStatesKeysMap>(
  parsers: Parsers,
): [...UseQueryStatesReturn<Parsers>, loading: boolean] {
  const [loading, startTransition] = useTransition();
  return [...useQueryStates(parsers, { shallow: false, history: 'push', startTransition }), loading];
}
