import { setMaxListeners } from 'node:events';

/** Aborts with an executor's own signal or its caller's. Every call under way listens to it, however many there are. */
export function eitherSignal(own: AbortSignal, given: AbortSignal | undefined): AbortSignal {
  const signal = AbortSignal.any(given ? [own, given] : [own]);
  setMaxListeners(0, signal);
  return signal;
}
