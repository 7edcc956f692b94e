import { asObject, isObject, type JsonObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';

const UNIT = /^(.+)_(?:(eur|usd|gbp)|(g|kg|cm|ms|days|years))$/;

/** Puts the named fields of the pages into words; every plain field, where none is named. */
export function answerFrom(pages: string[], fields: string[]): string {
  const [first = ''] = pages;
  const data = tryParseJson(first);
  if (typeof data !== 'object' || data === null) return `The API answered: ${excerpt(first, 400)}`;
  if (wantsList(first, fields)) {
    const items = pages.flatMap((page) => listIn(tryParseJson(page)) ?? []);
    if (items.length === 0) return 'I found nothing that matches.';
    return [`I found ${items.length}:`, '', ...items.map((item) => `- ${describeItem(item, fields)}`)].join('\n');
  }
  const facts = factsIn(asObject(data), fields);
  if (facts.length === 0) return 'The response does not hold what you asked for.';
  return ['Here is what I found:', '', ...facts.map((fact) => `- ${describeFact(fact)}`)].join('\n');
}

/** Whether the answer is in a response's list, and not beside it as a total is. */
export function wantsList(body: string, fields: string[]): boolean {
  const data = tryParseJson(body);
  if (listIn(data) === undefined) return false;
  const beside = factsIn(asObject(data), fields).length;
  return fields.length > 0 ? beside < fields.length : beside <= 3;
}

function listIn(data: unknown): unknown[] | undefined {
  if (Array.isArray(data)) return data;
  return Object.values(asObject(data))
    .map(listIn)
    .find((list) => list !== undefined);
}

type Fact = [field: string, value: unknown];

function factsIn(record: JsonObject, fields: string[]): Fact[] {
  const facts = Object.entries(record).flatMap(([field, value]): Fact[] => {
    if (isObject(value)) return factsIn(value, []);
    return value === null || Array.isArray(value) ? [] : [[field, value]];
  });
  return fields.length === 0 ? facts : fields.flatMap((wanted) => facts.filter(([field]) => field === wanted));
}

function describeItem(item: unknown, fields: string[]): string {
  if (!isObject(item)) return String(item);
  const [first, ...rest] = factsIn(item, fields);
  const details = rest.map(describeFact).join(', ');
  return `${first?.[1] ?? 'unnamed'}${details && ` (${details})`}`;
}

function describeFact([field, value]: Fact): string {
  const [, name = field, currency, unit] = UNIT.exec(field) ?? [];
  return `${name.replaceAll('_', ' ')}: ${value} ${currency?.toUpperCase() ?? unit ?? ''}`.trim();
}
