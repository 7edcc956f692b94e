import { writeFileSync } from 'node:fs';
import { packagePath } from '@/adapters/package-files';
import { benchmarkJsonSchema } from '@/core/benchmarks/benchmark-json-schema';

writeFileSync(packagePath('docs', 'benchmark.schema.json'), benchmarkJsonSchema());
