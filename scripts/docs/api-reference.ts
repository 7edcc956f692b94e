import type { z } from 'zod';
import { jsonSchema, topicOf } from '@/app/_server/api/document';
import type { Operation } from '@/app/_server/api/operation';
import { OPERATIONS } from '@/app/_server/api/operations';
import { SHAPES } from '@/app/_server/api/shapes';
import { captureQuerySchema } from '@/core/captures/filters';
import { HTTP_STATUS } from '@/core/http-status';
import { anchorOf, blocks, code, GENERATED, table } from './markdown';
import { fieldRows, typeText } from './schema-text';

const STATUSES = Object.entries(HTTP_STATUS).map(([name, status]) => `${code(name)} (${status})`);

const INTRODUCTION = `The API is on the dashboard's port. \`/api/v1/openapi.json\` has the same in OpenAPI 3.1. A call needs an
[API key](../team-server.md#create-api-keys), and sees that key's teams:

\`\`\`sh
curl -H "Authorization: Bearer $SKILLGAUGE_KEY" "http://127.0.0.1:4700/api/v1/captures?failing=true&limit=10"
\`\`\`

Bodies are JSON unless a call names another type. Unknown figures are null, and money is in US dollars. Where an answer has
a \`next_cursor\`, pass it as \`cursor\` until it is null. Answers may hold more fields than are listed here.

An error is \`{error: {code, message}}\`, with the code ${STATUSES.join(', ')} or \`internal\` (500).`;

const HEADINGS = ['Type', 'Notes'];
const FILTERS = fieldRows(jsonSchema(captureQuerySchema));

function inputs(place: string, schema: z.ZodType, shared: string[][] = []): string {
  const rows = fieldRows(jsonSchema(schema), { markRequired: true });
  const isShared = (row: string[]): boolean => shared.some((other) => String(other) === String(row));
  const names = rows.filter(isShared).map(([name]) => name);
  return blocks(
    names.length > 0 ? `[Common parameters](#common-parameters): ${names.join(', ')}.` : '',
    table(
      [place, ...HEADINGS],
      rows.filter((row) => !isShared(row)),
    ),
  );
}

function titleOf({ method, path }: Operation): string {
  return `${method.toUpperCase()} ${path}`;
}

function call(operation: Operation): string {
  const { summary, query, body, answer, returns, media, open } = operation;
  const answered = [media && code(media), answer && typeText(jsonSchema(answer)), returns].filter(Boolean).join('. ');
  const sentences = [
    summary,
    open && 'Needs no key',
    Array.isArray(body) && `The body is ${body.map(code).join(' or ')}`,
    answered && `Answer: ${answered}`,
  ];
  return blocks(
    `### ${titleOf(operation)}`,
    `${sentences.filter(Boolean).join('. ')}.`,
    query ? inputs('Query', query, FILTERS) : '',
    body && !Array.isArray(body) ? inputs('Body', body) : '',
  );
}

function object([name, schema]: [string, z.ZodType]): string {
  const json = jsonSchema(schema);
  const [base, own = json] = json.allOf ?? [];
  return blocks(
    `### ${name}`,
    base ? `All of ${typeText(base)}, and:` : '',
    table(['Field', ...HEADINGS], fieldRows(own)),
  );
}

export function apiReference(): string {
  const topics = [...new Set(OPERATIONS.map(topicOf))];
  const byTopic = topics.map((topic) => OPERATIONS.filter((operation) => topicOf(operation) === topic));
  return blocks(
    '# HTTP API',
    GENERATED,
    INTRODUCTION,
    '## Calls',
    byTopic.flatMap(([first]) => (first ? `[${topicOf(first)}](#${anchorOf(titleOf(first))})` : [])).join(' · '),
    ...byTopic.flat().map(call),
    '## Common parameters',
    'A label, such as `team` or `model`, keeps the captures that have exactly that value.',
    table(['Query', ...HEADINGS], FILTERS),
    '## Objects',
    ...[...SHAPES].map(object),
  );
}
