import { referenceTo } from '@/core/connectors/variables';
import { allowsHost } from './allowed-hosts';

/** The variables that one skill declares, with their values. */
export type SkillVariables = ReadonlyMap<string, string>;

export interface RequestPolicy {
  /** Every declared variable that is set. */
  values: ReadonlyMap<string, string>;
  /** Why a request that carries these variables may not go to this address, or null if it may. */
  refusal(url: URL, carried: Iterable<string>): string | null;
}

export function webUrl(text: string, base?: URL): URL | null {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : null;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null;
}

/**
 * The origins that a trial's commands may reach for its skills. Commands hold every skill's variables, so an origin counts
 * only if each of those variables may go there.
 */
export function sharedOrigins(skills: SkillVariables[]): string[] {
  const { values, refusal } = createRequestPolicy(skills, []);
  const urls = [...values.values()].flatMap((value) => webUrl(value) ?? []);
  return [...new Set(urls.filter((url) => refusal(url, values.keys()) === null).map(({ origin }) => origin))];
}

export function createRequestPolicy(skills: SkillVariables[], allowHosts: string[]): RequestPolicy {
  const values = new Map(skills.flatMap((variables) => [...variables]));
  const origins = new Map([...values].map(([name, value]) => [name, webUrl(value)?.origin]));
  const destinations = [...[...origins].flatMap(([name, origin]) => (origin ? referenceTo(name) : [])), ...allowHosts];

  function refusal(url: URL, carried: Iterable<string>): string | null {
    const owners = skills.filter((variables) => [...variables.keys()].some((name) => origins.get(name) === url.origin));
    if (owners.length === 0) {
      if (allowHosts.some((entry) => allowsHost(entry, url))) return null;
      const allowed = destinations.length === 0 ? 'none' : destinations.join(', ');
      return `${url.origin} is not an allowed origin (allowed: ${allowed}). The benchmark can add it to allow_hosts.`;
    }
    const foreign = [...carried].find((name) => !owners.some((variables) => variables.has(name)));
    return foreign === undefined ? null : `\${${foreign}} may not be sent to another skill's origin.`;
  }

  return { values, refusal };
}
