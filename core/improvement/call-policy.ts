import type { Benchmark } from '@/core/benchmark/benchmark';
import type { ToolCall } from '@/core/capture/capture';
import { asObject, asText, tryParseJson } from '@/core/json';
import { httpArgumentsSchema } from '@/core/tools/http-arguments';
import { HTTP_REQUEST } from '@/core/tools/tool-source';
import type { PlannedCall } from '@/core/tools/toolbox';

type Call = Pick<ToolCall, 'name' | 'arguments'>;

const RECORD_ID = /(?<=\/)(?!v\d+(?:\/|$))(?=[\w-]*\d)[\w-]+(?=\/|$)/g;

/** All GraphQL goes to one address, so its calls are told apart by what they select first and what takes arguments. */
function graphQlOperations(body: string): string[] {
  return [tryParseJson(body)].flat().flatMap((operation) => {
    const document = asText(asObject(operation).query) ?? '';
    if (!/\b(?:mutation|subscription)\b/.test(document)) return [];
    return document.slice(document.indexOf('{')).match(/(?<=^\{\s*)\w+|\b\w+(?=\s*\()/g) ?? [];
  });
}

/** A tool's name, or for a request its method and path without ids, such as `POST ${SHOP_URL}/orders/{id}/notes`. */
export function kindOfCall(call: Call): string {
  const request = call.name === HTTP_REQUEST ? httpArgumentsSchema.safeParse(call.arguments).data : undefined;
  if (!request) return call.name;
  const override = Object.entries(request.headers).find(([name]) => /^x-(http-)?method/i.test(name))?.[1];
  const path = request.url
    .replace(/[?#].*/s, '')
    .replace(/\$(\w+)/g, (_, name) => `\${${name}}`)
    .replace(RECORD_ID, '{id}');
  return [override?.toUpperCase() ?? request.method, path, ...graphQlOperations(request.body ?? '')].join(' ');
}

export interface CallPolicy {
  refuse(call: PlannedCall): string | null;
  /** Lets through these kinds of call, which the current version made. */
  permit(kinds: readonly string[]): void;
  /** The kinds of call that it has refused so far. */
  refused: Set<string>;
}

/**
 * Nobody has read a candidate yet, so it may only read, or do what the current version did. `allowed` names tools,
 * methods or kinds of call that it may use as well.
 */
export function createCallPolicy(allowed: Benchmark['allow_writes']): CallPolicy {
  const known = new Set<string>();
  const refused = new Set<string>();
  return {
    refused,
    permit(kinds) {
      for (const kind of kinds) known.add(kind);
    },
    refuse(call) {
      if (call.read_only || allowed === true) return null;
      const kind = kindOfCall(call);
      const names = [call.name, kind, kind.split(' ')[0]];
      if (known.has(kind) || (allowed || []).some((name) => names.includes(name))) return null;
      refused.add(kind);
      return `${kind} was refused: a skill that nobody has reviewed may not make a new kind of call that changes things.`;
    },
  };
}
