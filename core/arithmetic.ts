export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number | null {
  return values.length > 0 ? sum(values) / values.length : null;
}

export function known(values: ReadonlyArray<number | null>): number[] {
  return values.filter((value) => value !== null);
}
