import type { Operation } from './operation';

export const SESSION_OPERATIONS: Operation[] = [];
