import { z } from 'zod';
import { ceilingSchema } from './ceiling';
import { commandSchema, fileContainsSchema, fileExistsSchema } from './folder-assertions';
import { jsonSchemaSchema, regexSchema, responseContainsSchema } from './response-assertions';
import { rubricSchema } from './rubric';
import {
  skillLoadedSchema,
  toolArgumentsSchema,
  toolCalledSchema,
  toolNotCalledSchema,
  toolOrderSchema,
  toolResultContainsSchema,
} from './tool-assertions';

export const assertionSchema = z.discriminatedUnion('type', [
  toolCalledSchema,
  toolNotCalledSchema,
  toolOrderSchema,
  toolArgumentsSchema,
  toolResultContainsSchema,
  responseContainsSchema,
  regexSchema,
  jsonSchemaSchema,
  skillLoadedSchema,
  ceilingSchema,
  rubricSchema,
  fileExistsSchema,
  fileContainsSchema,
  commandSchema,
]);

export type Assertion = z.infer<typeof assertionSchema>;
