export interface PassCount {
  passed: number;
  /** Without errored trials. */
  trials: number;
}

export function passCountOf(results: ReadonlyArray<{ passed: boolean | null }>): PassCount {
  return { passed: results.filter(({ passed }) => passed).length, trials: results.length };
}

export function mostlyPassed({ passed, trials }: PassCount): boolean {
  return passed * 2 > trials;
}
