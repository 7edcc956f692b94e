import { countEach } from '@/core/search/vector-space';
import { excerpt } from '@/core/text';
import { failedCall, type ToolOutcome, type ToolSource, type ToolSpec } from './tool-source';

/** The strictest of the providers' rules for a tool's name. */
const NAME_LENGTH = 64;

export interface CombinedSource extends ToolSource {
  /** For each name that several connectors share, the names that its tools go by instead. */
  renamed: Map<string, string[]>;
}

/** One list of tools. Each keeps its own name, unless another has it too: a connector's then becomes `server__tool`. */
export function combineSources(sources: ToolSource[]): CombinedSource {
  const all = sources.flatMap((source) => source.tools.map((spec) => ({ source, spec })));
  const counts = countEach(all.map(({ spec }) => spec.name));

  const routes = new Map<string, { source: ToolSource; spec: ToolSpec }>();
  const renamed = new Map<string, string[]>();
  for (const route of all) {
    const { name, connector } = route.spec;
    const clashes = connector !== null && counts.get(name) !== 1;
    const shown = freeName(clashes ? `${connector}__${name}` : name, routes);
    routes.set(shown, route);
    if (clashes && !routes.has(name)) renamed.set(name, [...(renamed.get(name) ?? []), shown]);
  }

  return {
    renamed,
    tools: [...routes].map(([name, { spec }]) => ({
      ...spec,
      name,
      ...(name !== spec.name && { listed_name: spec.name }),
    })),
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      const route = routes.get(name);
      if (route) return route.source.call(route.spec.name, args, signal);
      return failedCall(`There is no tool "${excerpt(name, NAME_LENGTH)}".`);
    },
    isReadOnly(name: string, args: unknown): boolean {
      const route = routes.get(name);
      return route === undefined || route.source.isReadOnly(route.spec.name, args);
    },
    async close(): Promise<void> {
      await Promise.allSettled(sources.map((source) => source.close?.()));
    },
  };
}

function freeName(wanted: string, taken: ReadonlyMap<string, unknown>): string {
  const base = wanted.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
  for (let attempt = 1; ; attempt++) {
    const suffix = attempt === 1 ? '' : `_${attempt}`;
    const name = base.slice(0, NAME_LENGTH - suffix.length) + suffix;
    if (!taken.has(name)) return name;
  }
}
