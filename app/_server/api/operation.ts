import type { z } from 'zod';
import type { ApiCall } from '@/app/_server/api-route';

interface Description {
  id: string;
  summary: string;
  query?: z.ZodType;
  /** A JSON body's schema, or the media types of a raw one. */
  body?: z.ZodType | string[];
  answer?: z.ZodType;
  /** The answer in words, where it has no schema. */
  returns?: string;
  /** Of an answer that is not JSON. */
  media?: string;
}

type Handling<Params> =
  /** The handler runs once the caller is authenticated. What it returns is sent as JSON, unless it is a Response. */
  | { open?: false; handler(call: ApiCall & { params: Params }): unknown }
  /** An open call needs no key. */
  | { open: true; handler(): Promise<unknown> };

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** One call of the API. `query`, `body` and `answer` document it; the service behind the handler checks the input. */
export type Operation = Description &
  Handling<Record<string, string>> & { method: 'get' | 'post' | 'delete'; path: string };

/** The path has its parameters in braces, as in `/api/v1/runs/{id}`, and the handler's `params` get their names. */
export function operation<Path extends string>(
  method: Operation['method'],
  path: Path,
  entry: Description & Handling<Record<ParamsOf<Path>, string>>,
): Operation {
  return { method, path, ...entry } as Operation;
}
