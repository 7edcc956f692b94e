const ISO_8601 =
  /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?$/i;
/** What `toISOString` gives, in this century and on the days that every month has. */
const AS_STORED = /^20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const RFC_2822 = /^(?:[a-z]{3}, )?\d\d? [a-z]{3} \d{4} \d\d:\d\d:\d\d (?:GMT|UTC|[+-]\d{4})$/i;
const MILLISECONDS_PER_UNIT = [1e3, 1, 1e-3, 1e-6];
const EPOCH_RANGE = { from: Date.UTC(2000, 0), to: Date.UTC(2200, 0) };
const YEAR_10000 = Date.UTC(10_000, 0);

/** Only one of seconds, milliseconds, microseconds and nanoseconds can put a number in these two centuries. */
function fromEpoch(count: number): number {
  const fits = (time: number): boolean => time >= EPOCH_RANGE.from && time < EPOCH_RANGE.to;
  return Math.round(MILLISECONDS_PER_UNIT.map((unit) => count * unit).find(fits) ?? Number.NaN);
}

function fromText(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  if (RFC_2822.test(text)) return Date.parse(text);
  const match = ISO_8601.exec(text);
  if (!match) return Number.NaN;
  const [, year, month, day, clock = '00:00', seconds = '00', fraction = '', hours = '+00', minutes = '00'] = match;
  // Date.parse would turn 30 February into a day in March.
  if (new Date(`${year}-${month}-${day}`).getUTCDate() !== Number(day)) return Number.NaN;
  const milliseconds = fraction.padEnd(3, '0').slice(0, 3);
  return Date.parse(`${year}-${month}-${day}T${clock}:${seconds}.${milliseconds}${hours}:${minutes}`);
}

/** A time as ISO 8601 in UTC; undefined if it is not one, or could be read in two ways. No zone means UTC. */
export function parseTimestamp(value: unknown): string | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  // Logs write this form, and a record's time is read again when it is checked.
  if (typeof value === 'string' && AS_STORED.test(value)) return value;
  const time = typeof value === 'number' ? fromEpoch(value) : fromText(value.trim());
  return time >= 0 && time < YEAR_10000 ? new Date(time).toISOString() : undefined;
}
