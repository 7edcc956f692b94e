/** For a test that is made from a capture whose skill has no benchmark. The browser loads this file, so it imports nothing. */
export const NEW_BENCHMARK = 'benchmarks/from-traffic.yaml';
