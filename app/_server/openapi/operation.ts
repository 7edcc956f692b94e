import type { z } from 'zod';

export interface Operation {
  id: string;
  method: 'get' | 'post' | 'delete';
  path: string;
  summary: string;
  query?: z.ZodType;
  /** A JSON body's schema, or the media types of a raw one. */
  body?: z.ZodType | string[];
  answer?: z.ZodType;
  /** The answer in words, where it has no schema. */
  returns?: string;
  /** Of an answer that is not JSON. */
  media?: string;
  status?: number;
  /** Needs no key. */
  open?: boolean;
}
