import type { z } from 'zod';
import { failedCall, type ToolOutcome } from './tool-source';

/** Tells the model which arguments to correct. */
export function invalidArguments(error: z.ZodError): ToolOutcome {
  const problems = error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  return failedCall(`The arguments are not valid. ${problems.join('; ')}`);
}
