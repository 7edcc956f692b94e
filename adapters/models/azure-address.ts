import type { DialectName } from '@/core/records/capture';

export interface Address {
  /** What the API's own paths are added to: with its version, and without a query or a final slash. */
  base_url: string;
  /** What follows the path, such as Azure's `?api-version=…`. */
  query: string;
}

/** The paths below a resource that Azure's portal and docs show. */
const BELOW_RESOURCE =
  /\/(?:openai(?:\/v1|\/deployments(?:\/[^/]+)?)?|anthropic(?:\/v1)?|models|api\/projects\/[^/]+)$/;

/** `/openai/v1` refuses a dated `api-version`, and every other path needs one. This is the last of them. */
const LAST_DATED_VERSION = '2025-04-01-preview';
const FIRST_WITH_RESPONSES = '2025-03';

export function deploymentAt(base_url: string): string | undefined {
  return /\/openai\/deployments\/([^/]+)$/.exec(base_url)?.[1];
}

/** Where a resource serves this API, given any of its addresses. One that is not of a known form stands as it is. */
export function azureAddress(given: Address, dialect: DialectName, model: string): Address {
  const path = BELOW_RESOURCE.exec(given.base_url)?.[0] ?? '';
  if (path === '' && new URL(given.base_url).pathname !== '/') return given;
  const resource = given.base_url.slice(0, given.base_url.length - path.length);
  const options = new URLSearchParams(given.query);
  const dated = /^\d.*/.exec(options.get('api-version') ?? '')?.[0];
  const at = (below: string, version: string | null): Address => {
    if (version === null) options.delete('api-version');
    else options.set('api-version', version);
    return { base_url: resource + below, query: options.size > 0 ? `?${options}` : '' };
  };

  if (dialect === 'anthropic-messages') return at('/anthropic/v1', null);
  if (dialect === 'openai-chat') {
    if (path === '/models') return given;
    if (deploymentAt(path)) return at(path, dated ?? LAST_DATED_VERSION);
    if (dated && path !== '/openai/v1') return at(`/openai/deployments/${encodeURIComponent(model)}`, dated);
  } else if (path === '/openai' && dated && dated >= FIRST_WITH_RESPONSES) return given;
  return at('/openai/v1', dated ? null : options.get('api-version'));
}
