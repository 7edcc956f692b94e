import { isObject, type JsonObject } from '@/core/json';

/** The fields in which evidence, effects and comparisons quote a capture, and what each becomes without it. */
const QUOTES: JsonObject = { prompt_text: '', text: '', failure: null, expected: null, actual: null, label: '' };

function idsOf({ capture_id, capture_ids, baseline, candidate }: JsonObject): unknown[] {
  const sides = [baseline, candidate].filter(isObject).map((side) => side.capture_id);
  return [capture_id, ...sides, ...Object.values(capture_ids ?? {})];
}

/** A copy in which every part that names one of the `gone` captures keeps its figures and loses its quotes. */
export function withoutQuotes<Value>(value: Value, gone: ReadonlySet<unknown>, within: boolean = false): Value {
  if (Array.isArray(value)) return value.map((item) => withoutQuotes(item, gone, within)) as Value;
  if (!isObject(value)) return value;
  const quoting = within || idsOf(value).some((id) => gone.has(id));
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      quoting && key in QUOTES ? QUOTES[key] : withoutQuotes(field, gone, quoting),
    ]),
  ) as Value;
}
