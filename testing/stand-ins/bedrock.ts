import { checkAws } from './clouds';
import { type Json, refuseIf, type StandIn, signatureOf } from './stand-in';

const MODEL = /^\/model\/(?:\w+\.)?(?:amazon\.nova-2-lite|mistral\.mistral-large)[^/]*\/converse$/;

const idsOf = (message: Json, kind: string): string[] =>
  message?.content.flatMap((block: Json) => block[kind]?.toolUseId ?? []) ?? [];

/** Bedrock's own API, for the models other than Claude. */
export const bedrockConverse: StandIn = {
  check(request) {
    const { url, body } = request;
    checkAws(request);
    refuseIf(!MODEL.test(url.pathname), 'The provided model identifier is invalid.');
    const isMistral = url.pathname.includes('mistral');
    refuseIf(
      isMistral && body.toolConfig?.toolChoice?.tool,
      "This model doesn't support the toolConfig.toolChoice.tool field.",
    );
    for (const [index, message] of body.messages.entries()) {
      refuseIf(message.role !== (index % 2 ? 'assistant' : 'user'), 'A conversation must alternate between roles.');
      if (message.role === 'user') continue;
      const ids = idsOf(message, 'toolUse');
      refuseIf(
        String(ids) !== String(idsOf(body.messages[index + 1], 'toolResult')),
        `Expected toolResult blocks for ${ids}`,
      );
      refuseIf(isMistral && ids.some((id) => !/^[a-z0-9]{9}$/i.test(id)), 'Tool call id must have a length of 9.');
      refuseIf(
        message.content[0].reasoningContent?.redactedContent !== signatureOf(index),
        'Invalid redacted content.',
      );
    }
    return (body.toolConfig?.tools ?? []).map(({ toolSpec }: Json) => toolSpec.name);
  },
  reply({ body }, move, id) {
    const thought = { reasoningContent: { redactedContent: signatureOf(body.messages.length) } };
    const said =
      'text' in move ? move : { toolUse: { toolUseId: `tooluse_${id}`, name: move.tool, input: move.input } };
    return {
      output: { message: { role: 'assistant', content: [thought, said] } },
      stopReason: 'text' in move ? 'end_turn' : 'tool_use',
      usage: { inputTokens: 900, outputTokens: 100, totalTokens: 1000 },
    };
  },
};
