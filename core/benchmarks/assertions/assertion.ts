import { z } from 'zod';
import { ceilingSchema } from './ceiling';
import { commandSchema, fileContainsSchema, fileExistsSchema } from './folder-assertions';
import { jsonSchemaSchema } from './json-schema';
import { regexSchema } from './regex';
import { responseContainsSchema } from './response-contains';
import { rubricSchema } from './rubric';
import { skillLoadedSchema } from './skill-loaded';
import { toolArgumentsSchema } from './tool-arguments';
import { toolCalledSchema } from './tool-called';
import { toolNotCalledSchema } from './tool-not-called';
import { toolOrderSchema } from './tool-order';
import { toolResultContainsSchema } from './tool-result-contains';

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
