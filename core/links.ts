type Query = Record<string, string | number | null | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value == null ? [] : [[key, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function benchmarkHref(id: string): string {
  return `/benchmarks/${id}`;
}

export function runHref(id: string): string {
  return `/runs/${id}`;
}

export function captureHref(id: string): string {
  return `/captures/${id}`;
}

/** The API's answer with a trial's commands and files. */
export function trialWorkHref(id: string): string {
  return `/api/v1/captures/${id}/work`;
}

export function trialFileHref(id: string, path: string): string {
  return withQuery(`/api/v1/captures/${id}/file`, { path });
}

export function proposalHref(id: string): string {
  return `/proposals/${id}`;
}

export function loopHref(id: string): string {
  return `/loops/${id}`;
}

export function compareHref(query: { baseline: string; candidate: string } & Query): string {
  return withQuery('/compare', query);
}

interface SkillLink {
  name: string;
  team: string;
  from?: number | null;
  to?: number | null;
}

export function skillHref({ name, team, from, to }: SkillLink): string {
  return withQuery(`/skills/${encodeURIComponent(name)}`, { team, from, to });
}

/** `at` is the id of the capture to scroll to. */
export function sessionHref(query: { session: string; team: string | null; at?: string }): string {
  return withQuery('/sessions/view', query) + (query.at ? `#${query.at}` : '');
}

/** The API's answer with a page of a session's calls. */
export function sessionCallsHref(query: { session: string; team: string } & Query): string {
  return withQuery('/api/v1/turns/calls', query);
}

export function sessionContextHref({ session, team }: { session: string; team: string }): string {
  return withQuery('/context/session', { session, team });
}

export function routingHref(target: { benchmark: string } | { team: string }): string {
  return withQuery('/routing', target);
}

export function teamCostsHref(query: { team: string; from: string; tz: string }): string {
  return withQuery('/costs', query);
}

export function contextHref(query: { team: string }): string {
  return withQuery('/context', query);
}
