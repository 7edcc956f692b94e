import type { z } from 'zod';

/** What is wrong with one field of a form. `field` is empty for the form as a whole. */
export interface FieldProblem {
  field: string;
  message: string;
}

/** Zod's own messages speak of types. Those that a schema words itself are kept. */
function plainMessage(issue: z.core.$ZodIssue): string {
  const { message } = issue;
  if (message.startsWith('Invalid input') && issue.code === 'invalid_type') {
    if (message.endsWith('undefined')) return 'this is needed';
    if (issue.expected === 'int') return 'expected a whole number';
    return issue.expected === 'number' ? 'expected a number' : 'this is not valid';
  }
  if (message.startsWith('Too small') && issue.code === 'too_small') {
    if (issue.origin === 'string') {
      return issue.minimum === 1 ? 'this is needed' : `expected at least ${issue.minimum} characters`;
    }
    return `expected ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum.toLocaleString('en')}`;
  }
  if (message.startsWith('Too big') && issue.code === 'too_big') {
    const unit = issue.origin === 'string' ? ' characters' : '';
    return `expected ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum.toLocaleString('en')}${unit}`;
  }
  return message;
}

export function fieldProblems(issues: z.core.$ZodIssue[]): FieldProblem[] {
  return issues.map((issue) => ({
    field: issue.path.findLast((key) => typeof key === 'string') ?? '',
    message: plainMessage(issue),
  }));
}

/** For a field that the form does not show under that name: `max_cost_usd` reads "Max cost". */
function inWords(field: string): string {
  const words = field.replace(/_(usd|id)$/, '').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A sentence for each problem, which names its field as the form does. */
export function describeProblems(
  problems: FieldProblem[],
  labelOf: (field: string) => string | undefined = () => undefined,
): string {
  const sentences = problems.map(({ field, message }) => {
    const text = field ? `${labelOf(field) ?? inWords(field)}: ${message}` : message;
    return /[.?]$/.test(text) ? text : `${text}.`;
  });
  return [...new Set(sentences)].join(' ');
}
