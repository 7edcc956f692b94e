import { z } from 'zod';
import { benchmarkFileSchema } from './benchmark';

/** The JSON Schema of a benchmark file, for editors, as it is published in `docs/benchmark.schema.json`. */
export function benchmarkJsonSchema(): string {
  const schema = z.toJSONSchema(benchmarkFileSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema, path }): void {
      // Where text is meant, a number or boolean is taken as it was typed, so an editor should not mark it.
      if (jsonSchema.type === 'string' && !jsonSchema.const && !jsonSchema.enum && !path.includes('propertyNames')) {
        Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
      }
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return `${JSON.stringify({ title: 'Skillgauge benchmark', ...schema }, null, 2)}\n`;
}
