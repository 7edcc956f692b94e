/** What stands for a value that is not known. It is never shown as zero. */
export const UNKNOWN = '–';

type Formatter = (value: number | null | undefined) => string;

/** One locale everywhere, so that the server, the browser and the terminal write a number the same way. */
export function numberFormatter(options: Intl.NumberFormatOptions, suffix: string = ''): Formatter {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    if (value == null || !Number.isFinite(value)) return UNKNOWN;
    // Built on first use: loading the locale data would slow the start of every command.
    format ??= new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options });
    return format.format(value) + suffix;
  };
}

const ONE_DECIMAL = { minimumFractionDigits: 1, maximumFractionDigits: 1 } as const;

/** `12,450` */
export const formatCount: Formatter = numberFormatter({ maximumFractionDigits: 0 });

/** `12.5K` */
export const formatCompact: Formatter = numberFormatter({ notation: 'compact', maximumFractionDigits: 1 });

/** A run's score, from 0 to 100: `85.3` */
export const formatScore: Formatter = numberFormatter(ONE_DECIMAL);

/** A capture's score, an efficiency or a p-value: `0.48` */
export const formatRatio: Formatter = numberFormatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** A share from 0 to 1: `42.5%` */
export const formatShare: Formatter = numberFormatter({ style: 'percent', maximumFractionDigits: 1 });

/** A change in score points: `+6.8` */
export const formatDelta: Formatter = numberFormatter({ ...ONE_DECIMAL, signDisplay: 'exceptZero' });

/** A change that is already in percent: `+14.2%` */
export const formatPercentDelta: Formatter = numberFormatter({ ...ONE_DECIMAL, signDisplay: 'exceptZero' }, '%');

/** `1 capture`, `1,200 captures` */
export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

const BYTE_UNITS = ['B', 'KB', 'MB', 'GB'] as const;
const upToOneDecimal = numberFormatter({ maximumFractionDigits: 1 });

/** `4.2 MB` */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${upToOneDecimal(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}
