export interface ToolCost {
  name: string;
  description: string;
  tokens: number;
}

export interface ServerTools {
  name: string;
  /** Of its whole list, as `{name, description, input_schema}` in compact JSON. */
  tokens: number;
  /** The costliest first. */
  tools: ToolCost[];
}

export interface ToolRef {
  server: string;
  tool: string;
}

/** Two tools that a model may take for each other. */
export interface Overlap {
  a: ToolRef;
  b: ToolRef;
  /** From 0 to 1. */
  similarity: number;
}

/** Tools that are the endpoints of one resource. */
export interface RestMirror {
  server: string;
  resource: string;
  tools: string[];
  tokens: number;
}

/** Calls that follow each other so regularly that one tool could make them. */
export interface Sequence {
  tools: string[];
  count: number;
  sessions: number;
  /** The newest capture in which it began. */
  capture_id: string;
}

export interface Findings {
  overlaps: Overlap[];
  rest_mirrors: RestMirror[];
  sequences: Sequence[];
}

export const ADVICE: Record<keyof Findings, string> = {
  overlaps: 'A model may pick the wrong one. Merge them, or say in each description when to use it.',
  rest_mirrors: 'One tool for what the user wants done would cost less than one for each endpoint.',
  sequences: 'One tool could make these calls, and save the model calls between them.',
};
