import { checkAws, checkGoogle } from './clouds';
import {
  type Json,
  type Received,
  refuseIf,
  refuseOtherKeys,
  STAND_IN_KEY,
  type StandIn,
  signatureOf,
} from './stand-in';

const MODEL = /claude-(?:haiku-4-5|(?:haiku|sonnet|opus)-5-5|fable-5-[12])/;
const KEYS = 'system messages tools tool_choice max_tokens temperature thinking output_config';

const extra = (key: string): string => `${key}: Extra inputs are not permitted`;
const modelOf = ({ url, body }: Received): string => MODEL.exec(body.model ?? url.pathname)?.[0] ?? '';

/** Anthropic itself, Bedrock and Vertex differ in credentials, in where the version goes, and in their flags. */
function checkHost(request: Received): void {
  const { url, headers, body } = request;
  if (url.pathname.endsWith('/v1/messages')) {
    refuseIf(headers['x-api-key'] !== STAND_IN_KEY, 'invalid x-api-key', 401);
    refuseIf(!headers['anthropic-version'], 'anthropic-version: header is required');
    refuseOtherKeys(body, `${KEYS} model`, extra);
    return;
  }
  const isBedrock = url.pathname.startsWith('/model/');
  (isBedrock ? checkAws : checkGoogle)(request);
  refuseOtherKeys(body, `${KEYS} anthropic_version ${isBedrock ? 'anthropic_beta' : ''}`, extra);
  const version = isBedrock ? 'bedrock-2023-05-31' : 'vertex-2023-10-16';
  refuseIf(body.anthropic_version !== version, 'anthropic_version: Field required');
  const flags = String(body.anthropic_beta ?? headers['anthropic-beta'] ?? '');
  refuseIf(flags !== '' && flags !== 'tool-search-tool-2025-10-19', 'invalid beta flag');
  refuseIf(!flags && body.tools?.some((tool: Json) => tool.defer_loading), extra('tools.0.custom.defer_loading'));
}

function checkSettings(model: string, { max_tokens, temperature, thinking, output_config, tool_choice }: Json): void {
  const isOlder = model.includes('-4-5');
  refuseIf(!max_tokens, 'max_tokens: Field required');
  refuseIf(max_tokens > (isOlder ? 64_000 : 128_000), `max_tokens: ${max_tokens} is over the maximum for ${model}`);
  refuseIf(
    temperature !== undefined && (!isOlder || thinking?.budget_tokens),
    '`temperature` is deprecated for this model.',
  );
  refuseIf(thinking?.type === (isOlder ? 'adaptive' : 'enabled'), `"thinking.type.${thinking?.type}" is not supported`);
  refuseIf(thinking?.budget_tokens >= max_tokens, '`max_tokens` must be greater than `thinking.budget_tokens`');
  refuseIf(isOlder && output_config?.effort, 'This model does not support the effort parameter.');
  refuseIf(
    !model.includes('haiku') && tool_choice && tool_choice.type !== 'auto',
    'tool_choice: type "tool" and "any" are not supported for this model.',
  );
}

/** A thinking block is bound to all that came before it. */
function bound({ system, tools, messages }: Json, turns: number): string {
  return signatureOf(system, tools, messages.slice(0, turns));
}

/** Gives the tools that results have referred to. */
function checkMessages(body: Json): string[] {
  const referred: string[] = [];
  for (const [index, { role, content }] of body.messages.entries()) {
    refuseIf(content.length === 0, `messages.${index}: all messages must have non-empty content`);
    if (role === 'assistant') {
      const [{ type, signature }] = content;
      refuseIf(
        type !== 'thinking',
        `messages.${index}.content.0.type: Expected a signed block, but found \`${type}\`.`,
      );
      refuseIf(
        signature !== bound(body, index),
        `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
      );
    }
    for (const block of Array.isArray(content) ? content : []) {
      const next = body.messages[index + 1]?.content ?? [];
      const isOpen = block.type === 'tool_use' && !next.some(({ tool_use_id }: Json) => tool_use_id === block.id);
      refuseIf(
        isOpen,
        `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after`,
      );
      const names = Array.isArray(block.content) ? block.content.map(({ tool_name }: Json) => tool_name) : [];
      refuseIf(names.some(Boolean) && !names.every(Boolean), 'Tool definitions cannot be mixed with other content');
      referred.push(...names);
    }
  }
  return referred;
}

export const anthropic: StandIn = {
  check(request) {
    const { body, text } = request;
    checkHost(request);
    refuseIf(!modelOf(request), `model: ${body.model}`, 404);
    checkSettings(modelOf(request), body);
    refuseIf(text.split('"cache_control"').length > 5, 'A maximum of 4 blocks may be marked for the cache.');
    const tools: Json[] = body.tools ?? [];
    refuseIf(new Set(tools.map(({ name }) => name)).size < tools.length, 'tools: Tool names must be unique.');
    refuseIf(
      tools.some((tool) => tool.defer_loading && tool.cache_control),
      'A deferred tool cannot be cached.',
    );
    const referred = checkMessages(body);
    return tools.filter((tool) => !tool.defer_loading || referred.includes(tool.name)).map(({ name }) => name);
  },
  reply(request, move, id) {
    const { body, text } = request;
    const thought = { type: 'thinking', thinking: '', signature: bound(body, body.messages.length) };
    const said =
      'text' in move
        ? { type: 'text', ...move }
        : { type: 'tool_use', id: `toolu_${id}`, name: move.tool, input: move.input };
    const cached = text.includes('"cache_control"') && body.messages.length > 1 ? 800 : 0;
    return {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: modelOf(request),
      content: [thought, said],
      stop_reason: 'text' in move ? 'end_turn' : 'tool_use',
      usage: { input_tokens: 900 - cached, cache_read_input_tokens: cached, output_tokens: 100 },
    };
  },
};
