import type { Load, Registry } from '@/core/connectors/connector';
import { RUN_CODE, SEARCH_TOOLS } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import type { Benchmark } from './benchmark';

export interface Attached {
  name: string;
  load: Load;
  description: string;
}

/** A benchmark's connectors, each with the way that it loads in this run. */
export function attachedTo({ connectors, connector_load }: Benchmark, registry: Registry): Attached[] {
  return connectors.map(({ name, connector }) => {
    const { load = 'eager', description = '' } = connector ?? registry[name] ?? {};
    return { name, load: connector_load ?? load, description };
  });
}

/** Tells the model what is connected, without which it would have no reason to search. */
export function connectorListing(attached: Attached[]): string {
  const group = (wanted: Load, heading: string): string[] => {
    const names = attached
      .filter(({ load }) => load === wanted)
      .map(({ name, description }) => (description ? `${name} (${excerpt(description, 200)})` : name));
    return names.length > 0 ? [`${heading}: ${names.join(', ')}.`] : [];
  };
  return [
    ...group('eager', 'Connected MCP servers'),
    ...group('deferred', `Connected MCP servers whose tools you load with ${SEARCH_TOOLS}`),
    ...group('code', `Connected MCP servers whose tools you call from ${RUN_CODE}`),
  ].join('\n');
}
