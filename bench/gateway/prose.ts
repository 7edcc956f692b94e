import { createWriter } from '@/bench/import/generate';

const pool = createWriter(1)
  .prose(1_000_000)
  .replace(/[\n"\\]/g, ' ');

/** Cut from one pool, which costs the load generator next to nothing. Needs no escaping in JSON. */
export function prose(characters: number): string {
  const start = Math.floor(Math.random() * (pool.length - characters));
  return pool.slice(start, start + characters);
}
