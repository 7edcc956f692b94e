import { z } from 'zod';

/** The fields of `T` that callers may rely on. The compiler holds each to its type. */
export type Fields<T> = { [Key in keyof T]?: z.ZodType<T[Key]> };

/** The document's `components.schemas`, by name. */
export const SHAPES: Map<string, z.ZodType> = new Map();

export function fields<T>(described: Fields<T>): z.ZodType<T> {
  return z.object(described as z.ZodRawShape) as z.ZodType<T>;
}

/** Describes an answer once, and returns a reference to it. With a `base`, it has that one's fields too. */
export function shape<T>(name: string, described: Fields<T>, base?: z.ZodType): z.ZodType<T> {
  SHAPES.set(name, base ? z.intersection(base, fields(described)) : fields(described));
  return z.unknown().meta({ $ref: `#/components/schemas/${name}` }) as z.ZodType<T>;
}

export function listOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item) });
}

export function pageOf(item: z.ZodType): z.ZodObject {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

export const text = z.string();
export const count = z.number();
export const time = z.string().meta({ format: 'date-time' });
export const maybeText = text.nullable();
export const maybeNumber = z.number().nullable();
export const interval = z.tuple([z.number(), z.number()]).nullable().describe('95%: the lower and the upper end');
