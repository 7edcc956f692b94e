import { z } from 'zod';
import { HTTP_STATUS } from '@/core/http-status';
import type { JsonObject } from '@/core/json';
import manifest from '@/package.json';
import type { Operation } from './operation';
import { SHAPES } from './shapes';

const errorSchema = z.object({
  error: z.object({ code: z.enum([...Object.keys(HTTP_STATUS), 'internal']), message: z.string() }),
});

export function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

function jsonContent(schema: z.ZodType | undefined): JsonObject {
  return { 'application/json': { schema: schema ? jsonSchema(schema) : { type: 'object' } } };
}

function parametersOf({ path, query }: Operation): JsonObject[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  const { properties = {}, required = [] } = jsonSchema(query ?? z.object({}));
  return [
    ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

/** The first part of the path that says something, such as `captures`. */
export function topicOf({ path }: Operation): string {
  return path.split(/[/.]/).find((part) => !['', 'api', 'v1'].includes(part)) ?? '';
}

function describe(operation: Operation): JsonObject {
  const { id, summary, body, answer, returns = 'Success', media, open } = operation;
  const content = Array.isArray(body) ? Object.fromEntries(body.map((type) => [type, {}])) : body && jsonContent(body);
  return {
    operationId: id,
    tags: [topicOf(operation)],
    summary,
    parameters: parametersOf(operation),
    requestBody: content && { required: true, content },
    responses: {
      200: { description: returns, content: media ? { [media]: {} } : jsonContent(answer) },
      default: { $ref: '#/components/responses/error' },
    },
    security: open ? [] : undefined,
  };
}

export function openApiDocument(operations: Operation[]): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method]: describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Skillgauge', version: manifest.version },
    security: [{ key: [] }],
    paths,
    components: {
      schemas: Object.fromEntries([...SHAPES].map(([name, schema]) => [name, jsonSchema(schema)])),
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      responses: { error: { description: 'The call failed', content: jsonContent(errorSchema) } },
    },
  };
}
