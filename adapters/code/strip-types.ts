// In a file of its own to be loaded only when needed. The build gives `import('sucrase')` no named exports, since it is CommonJS.
import { transform } from 'sucrase';

/** TypeScript as JavaScript, with each line where it was. */
export function stripTypes(code: string): string {
  return transform(code, { transforms: ['typescript'], disableESTransforms: true }).code;
}
