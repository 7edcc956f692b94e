export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Refuses a name that the API does not know, and lists those that it does. */
export function requireKnown(kind: string, name: string, valid: readonly string[]): void {
  if (valid.includes(name)) return;
  throw new ApiError(400, `unknown_${kind}`, `Unknown ${kind} '${name}'. Valid: ${valid.join(', ')}.`);
}
