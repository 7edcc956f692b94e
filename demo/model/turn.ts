import type { JsonObject } from '@/core/json';

/** What the model does next: it speaks, or calls one tool. */
export type Turn = { text: string } | { tool: string; arguments: JsonObject };
