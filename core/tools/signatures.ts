// Tools as TypeScript signatures, for a model that calls them from code.
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { excerpt } from '@/core/text';
import type { ToolSpec } from './tool-source';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** How much of a schema is written out. Past `depth` or `nodes`, an object is just `object`. */
interface Detail {
  depth: number;
  nodes: number;
  comments: boolean;
}

const BRIEF: Detail = { depth: 2, nodes: 40, comments: false };
const FULL: Detail = { depth: 6, nodes: 300, comments: true };
const LONGEST = { tool_comment: 1500, field_comment: 300 };

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

function key(name: string): string {
  return isIdentifier(name) ? name : JSON.stringify(name);
}

function member(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

/** The name that its server lists it under. */
export function nameOnServer({ name, listed_name }: ToolSpec): string {
  return listed_name ?? name;
}

export function serverPath(server: string): string {
  return `tools${member(server)}`;
}

/** As code calls it: `tools.files.read` or `tools.maths["get-sum"]`. */
export function toolPath(tool: ToolSpec): string {
  return serverPath(tool.connector ?? '') + member(nameOnServer(tool));
}

function comment(text: string, length: number): string {
  return `/** ${excerpt(text, length).replaceAll('*/', '* /')} */`;
}

function fieldComment({ description, default: fallback }: JsonObject): string {
  const notes = [asText(description), fallback !== undefined && `(default: ${JSON.stringify(fallback)})`];
  const text = notes.filter(Boolean).join(' ');
  return text && `${comment(text, LONGEST.field_comment)} `;
}

/** A JSON Schema as a type. Whatever it cannot express is `unknown`. */
function typeOf(root: unknown, { depth, nodes, comments }: Detail): string {
  let left = nodes;
  const following = new Set<string>();

  function followed(ref: string, level: number): string {
    if (!ref.startsWith('#') || following.has(ref)) return 'unknown';
    const steps = ref.split('/').slice(1);
    following.add(ref);
    const type = write(
      steps.reduce((schema, step) => asObject(schema)[step.replaceAll('~1', '/').replaceAll('~0', '~')], root),
      level,
    );
    following.delete(ref);
    return type;
  }

  function object({ properties, required, additionalProperties }: JsonObject, level: number): string {
    const fields = Object.entries(asObject(properties));
    if (level >= depth || left <= 0) return 'object';
    if (fields.length === 0) {
      const values = Object.keys(asObject(additionalProperties)).length > 0 && write(additionalProperties, level + 1);
      return values ? `Record<string, ${values}>` : 'object';
    }
    const written = fields.map(([name, field]) => {
      const mark = asArray(required).includes(name) ? '' : '?';
      return `${comments ? fieldComment(asObject(field)) : ''}${key(name)}${mark}: ${write(field, level + 1)}`;
    });
    return `{${written.join(', ')}}`;
  }

  function named(type: unknown, schema: JsonObject, level: number): string {
    if (type === 'object' || (type === undefined && isObject(schema.properties))) return object(schema, level);
    if (type === 'integer') return 'number';
    if (type !== 'array') return ['string', 'number', 'boolean', 'null'].find((known) => known === type) ?? 'unknown';
    const item = write(schema.items, level);
    return /[|&]/.test(item) ? `Array<${item}>` : `${item}[]`;
  }

  function write(given: unknown, level: number): string {
    const schema = asObject(given);
    const joined = (types: string[], sign: string): string => [...new Set(types)].join(sign);
    const values = 'const' in schema ? [schema.const] : asArray(schema.enum);
    if (values.length > 0)
      return joined(
        values.map((value) => JSON.stringify(value)),
        ' | ',
      );
    const own = (): string =>
      joined(
        [schema.type].flat().map((type) => named(type, schema, level)),
        ' | ',
      ) || 'unknown';
    // Schemas may nest and refer to each other without end.
    if (--left < -nodes) return 'unknown';
    if (typeof schema.$ref === 'string') return followed(schema.$ref, level);
    const [choices, parts] = [asArray(schema.anyOf ?? schema.oneOf), asArray(schema.allOf)];
    if (isObject(schema.properties) || choices.length + parts.length === 0) return own();
    const types = (choices.length > 0 ? choices : parts).map((each) => write(each, level));
    return joined(types, choices.length > 0 ? ' | ' : ' & ');
  }

  return write(root, 0);
}

function callType({ input_schema, output_schema }: ToolSpec, detail: Detail): string {
  const input = typeOf(input_schema, detail);
  const takesNothing = input === 'object' && !input_schema.additionalProperties;
  return `(${takesNothing ? '' : input}): ${output_schema ? typeOf(output_schema, detail) : 'string'}`;
}

/** On one line, without its server or any description. */
export function briefSignature(tool: ToolSpec): string {
  return key(nameOnServer(tool)) + callType(tool, BRIEF);
}

export function fullSignature(tool: ToolSpec): string {
  const about = tool.description.trim() && `${comment(tool.description, LONGEST.tool_comment)}\n`;
  return about + toolPath(tool) + callType(tool, FULL);
}

/** The schema that an example suggests. */
export function schemaOfValue(value: unknown, depth: number = FULL.depth): JsonObject {
  if (depth === 0 || value === undefined) return {};
  if (Array.isArray(value)) return { type: 'array', items: schemaOfValue(value[0], depth - 1) };
  if (!isObject(value)) return { type: value === null ? 'null' : typeof value };
  const fields = Object.entries(value).slice(0, BRIEF.nodes);
  const properties = Object.fromEntries(fields.map(([name, field]) => [name, schemaOfValue(field, depth - 1)]));
  return { type: 'object', properties, required: Object.keys(properties) };
}

export function typeOfValue(value: unknown): string {
  return typeOf(schemaOfValue(value), BRIEF);
}
