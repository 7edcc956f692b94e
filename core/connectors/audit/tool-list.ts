import { z } from 'zod';
import { readJsonc } from '@/core/connectors/config-text';
import type { TokenCounter } from '@/core/count-tokens';
import { SkillgaugeError } from '@/core/errors';
import { asObject, tryParseJson } from '@/core/json';
import { exceedsNesting } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import type { ModelTool } from '@/core/models/model-call';
import { excerpt } from '@/core/text';
import type { ServerTools } from './audit';

const schema = z.record(z.string(), z.unknown()).optional();
const toolSchema = z.preprocess(
  (tool) => asObject(tool).function ?? tool,
  z.object({
    name: z.string().min(1),
    description: z.string().nullish(),
    inputSchema: schema,
    input_schema: schema,
    parameters: schema,
  }),
);

/** A saved `tools/list` answer, with or without its JSON-RPC envelope, or the `tools` of a request to a model. */
export function readToolList(text: string, file: string): ModelTool[] {
  if (exceedsNesting(text))
    throw new SkillgaugeError('too_large', `${file}: nested deeper than the limit of ${LIMITS.nesting}.`);
  const value = tryParseJson(text) ?? readJsonc(text, file);
  const list = asObject(asObject(value).result ?? value).tools ?? value;
  if (!Array.isArray(list)) {
    const advice = asObject(value).mcpServers ? " It is a client's config: add it with `mcp import` first." : '';
    throw new SkillgaugeError('invalid', `${file} is not a tool list, which looks like {"tools": [...]}.${advice}`);
  }
  return list.map((item, index) => {
    const { data, error } = toolSchema.safeParse(item);
    if (!data) {
      const [issue] = error.issues;
      throw new SkillgaugeError(
        'invalid',
        `${file}: ${z.core.toDotPath(['tools', index, ...(issue?.path ?? [])])}: ${issue?.message}`,
      );
    }
    const input_schema = data.inputSchema ?? data.input_schema ?? data.parameters ?? {};
    return { name: data.name, description: data.description ?? '', input_schema };
  });
}

export function measureTools(server: string, tools: readonly ModelTool[], count: TokenCounter): ServerTools {
  const slim = tools.map(({ name, description, input_schema }) => ({ name, description, input_schema }));
  const costs = slim.map((tool) => ({
    name: tool.name,
    description: excerpt(tool.description, 2000),
    tokens: count(JSON.stringify(tool)),
  }));
  const tokens = slim.length === 0 ? 0 : count(JSON.stringify(slim));
  return { name: server, tokens, tools: costs.sort((a, b) => b.tokens - a.tokens) };
}
