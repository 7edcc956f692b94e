import type { z } from 'zod';
import { anchorOf, code } from './markdown';

type Schema = z.core.JSONSchema.BaseSchema;

function asSchema(part: unknown): Schema {
  return typeof part === 'object' && part !== null ? (part as Schema) : {};
}

function propertiesOf({ properties = {} }: Schema): [string, Schema][] {
  return Object.entries(properties).map(([name, part]) => [name, asSchema(part)]);
}

/** A JSON schema in a few words. Of a nested object it gives the keys, and the type of lists and named objects. */
export function typeText(schema: Schema): string {
  const { $ref, anyOf, type, format, items } = schema;
  const name = $ref?.split('/').at(-1);
  if (name) return `[${name}](#${anchorOf(name)})`;
  if (anyOf) return [...new Set(anyOf.map(typeText))].join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.const !== undefined) return code(schema.const);
  if (schema.prefixItems) return `[${schema.prefixItems.map(asSchema).map(typeText).join(', ')}]`;
  if (type === 'array') return `list of ${typeText(asSchema(items))}`;
  const keys = propertiesOf(schema).map(([key, part]) =>
    part.type === 'array' || part.$ref ? `${code(key)}: ${typeText(part)}` : code(key),
  );
  if (keys.length > 0) return `{${keys.join(', ')}}`;
  return format === 'date-time' ? 'time' : [type ?? 'any'].flat().join(' or ');
}

/** Name, type and notes. */
export function fieldRows(schema: Schema, { markRequired = false }: { markRequired?: boolean } = {}): string[][] {
  return propertiesOf(schema).map(([name, field]) => {
    const notes = [
      markRequired && schema.required?.includes(name) && 'Required',
      field.description,
      field.maximum !== undefined && field.maximum < 1e6 && `At most ${field.maximum}`,
      String(field.default ?? '') !== '' && `Default ${code(field.default)}`,
    ];
    return [code(name), typeText(field), notes.filter(Boolean).join('. ')];
  });
}
