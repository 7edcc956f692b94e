export const METHODS = ['default', 'jaccard'] as const;
export type Method = (typeof METHODS)[number];

/** A skill or tool that a prompt may lead to. */
export interface Candidate {
  name: string;
  kind: 'skill' | 'tool';
  description: string;
  /** Requests that are known to be meant for it. */
  examples: string[];
  /** A skill's instructions. A model chooses without them, so they only suggest words for a fix. */
  body?: string;
}

export interface Probe {
  text: string;
  /** Where it should lead; null if nobody has said. */
  expected: string | null;
}

export interface Match {
  name: string;
  /** From 0 to 1. */
  score: number;
  jaccard: number;
}

export interface Routing {
  /** Null if nothing matches. */
  route: string | null;
  /** The best few, best first. */
  candidates: Match[];
  /** A close call. */
  conflict: boolean;
  /** The other side of a close call. */
  rival: string | null;
  /** The word that chose between skills that share a template. */
  decided_by: string | null;
}

export type Risk = 'misrouted' | 'close_call' | 'unmatched';

export interface RoutedPrompt extends Probe, Routing {
  risk: Risk | null;
  /** Present once the model has been asked; null if it chose nothing. */
  model_route?: string | null;
}

export interface Explanation {
  /** Words that both descriptions lean on. */
  collide: string[];
  /** Words that would speak for one side only. */
  tell_a: string[];
  tell_b: string[];
  /** A draft. Null between two tools, whose descriptions are their server's, and where no word tells the two apart. */
  fix: { skill: string; description: string } | null;
}

/** Only a conflict is explained. */
export interface Pair extends Partial<Explanation> {
  a: string;
  b: string;
  jaccard: number;
  similarity: number;
  conflict: boolean;
  /** They share a template, and each has its deciding word. */
  siblings: boolean;
  /** How many prompts are at risk between the two. */
  prompts: number;
}

export interface RoutingReport {
  method: Method;
  prompts: RoutedPrompt[];
  /** Conflicts first. */
  pairs: Pair[];
}

/** Prompts that went to `from`, and go to `skill` since its description came or changed. */
export interface Takeover {
  skill: string;
  from: string;
  prompts: string[];
}
