import {
  type Json,
  type Received,
  refuseIf,
  refuseOtherKeys,
  STAND_IN_KEY,
  type StandIn,
  signatureOf,
} from './stand-in';

const MODELS = ['gpt-4.1', 'gpt-5.4-mini', 'gpt-5.6-terra', 'gpt-6-luna', 'gpt-6.3-astra'];

/** On Azure, a request names a deployment. */
const DEPLOYMENTS: Record<string, string> = {
  support: 'gpt-5.6-terra',
  quick: 'gpt-5.4-mini',
  older: 'gpt-4.1',
  deepseek: 'DeepSeek-R1',
};

function modelOf({ url, headers, body }: Received): string {
  if (!url.pathname.startsWith('/openai/')) {
    refuseIf(headers.authorization !== `Bearer ${STAND_IN_KEY}`, 'Incorrect API key provided.', 401);
    refuseIf(!MODELS.includes(body.model), `The model \`${body.model}\` does not exist.`, 404);
    return body.model;
  }
  const isToken = headers['api-key'] === undefined && headers.authorization?.startsWith('Bearer eyJ');
  refuseIf(headers['api-key'] !== STAND_IN_KEY && !isToken, 'Access denied due to invalid subscription key.', 401);
  const [, inPath] = /^\/openai\/deployments\/([^/]+)\//.exec(url.pathname) ?? [];
  const isVersioned = /^\d{4}-\d\d-\d\d(?:-preview)?$/.test(url.searchParams.get('api-version') ?? '');
  refuseIf(!url.pathname.startsWith('/openai/v1/') && !isVersioned, 'Resource not found', 404);
  refuseIf(url.pathname.startsWith('/openai/v1/') && isVersioned, 'API version not supported');
  refuseIf(inPath && url.pathname.endsWith('/responses'), 'Resource not found', 404);
  const model = DEPLOYMENTS[inPath ?? body.model];
  refuseIf(!model, 'The API deployment for this resource does not exist.', 404);
  return model as string;
}

const reasons = (model: string): boolean => !model.startsWith('gpt-4');
const unsupported = (name: string): string => `Unsupported parameter: '${name}' is not supported with this model.`;

function checkSettings(model: string, body: Json, effort: string | undefined, effortKey: string): void {
  refuseIf(reasons(model) && body.temperature !== undefined && effort !== 'none', unsupported('temperature'));
  refuseIf(effort && !reasons(model), unsupported(effortKey));
  refuseIf(effort === 'minimal', `Unsupported value: '${effortKey}' does not support 'minimal' with this model.`);
  refuseIf(body.tools?.length === 0, "Invalid 'tools': empty array.");
}

export const openaiChat: StandIn = {
  check(request) {
    const { body } = request;
    const model = modelOf(request);
    const keys = 'model messages tools tool_choice temperature max_tokens max_completion_tokens reasoning_effort';
    refuseOtherKeys(body, keys, (key) => `Unknown parameter: '${key}'.`);
    refuseIf(
      body.tools && /^gpt-(?:5\.6|6)/.test(model) && body.reasoning_effort !== 'none',
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
    );
    refuseIf(reasons(model) && body.max_tokens, `${unsupported('max_tokens')} Use 'max_completion_tokens' instead.`);
    checkSettings(model, body, body.reasoning_effort, 'reasoning_effort');
    const answered = body.messages.map(({ tool_call_id }: Json) => tool_call_id);
    for (const { id } of body.messages.flatMap(({ tool_calls = [] }: Json) => tool_calls))
      refuseIf(!answered.includes(id), `The tool call ${id} did not have a response message.`);
    return (body.tools ?? []).map((tool: Json) => tool.function.name);
  },
  reply(request, move, id) {
    const message =
      'text' in move
        ? { content: move.text }
        : {
            content: null,
            tool_calls: [
              {
                id: `call_${id}`,
                type: 'function',
                function: { name: move.tool, arguments: JSON.stringify(move.input) },
              },
            ],
          };
    const finish_reason = 'text' in move ? 'stop' : 'tool_calls';
    return {
      id: `chatcmpl-${id}`,
      object: 'chat.completion',
      model: modelOf(request),
      choices: [
        { index: 0, message: { role: 'assistant', refusal: null, annotations: [], ...message }, finish_reason },
      ],
      usage: { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 },
    };
  },
};

function checkInput({ input, store }: Json, model: string): void {
  for (const [index, item] of input.entries()) {
    if (item.type === 'reasoning' && store === false) {
      refuseIf(!item.encrypted_content, `Item with id '${item.id}' not found. Items are not persisted.`, 404);
      refuseIf(item.encrypted_content !== signatureOf(item.id), `The item ${item.id} could not be verified.`);
    }
    if (item.type !== 'function_call') continue;
    const isAlone = reasons(model) && input[index - 1]?.type !== 'reasoning';
    refuseIf(isAlone, `Item '${item.id}' of type 'function_call' was provided without its required item.`);
    const isAnswered = input.some(
      ({ type, call_id }: Json) => type === 'function_call_output' && call_id === item.call_id,
    );
    refuseIf(!isAnswered, `No tool output found for function call ${item.call_id}.`);
  }
}

export const openaiResponses: StandIn = {
  check(request) {
    const { body } = request;
    const model = modelOf(request);
    refuseIf(!model.startsWith('gpt-'), 'This model is not supported by Responses API.');
    const keys = 'model input instructions tools tool_choice temperature max_output_tokens reasoning store include';
    refuseOtherKeys(body, keys, (key) => `Unknown parameter: '${key}'.`);
    checkSettings(model, body, body.reasoning?.effort, 'reasoning.effort');
    refuseIf(body.include && !reasons(model), 'Encrypted content is not supported with this model.');
    checkInput(body, model);
    for (const { name, strict, parameters } of body.tools ?? [])
      refuseIf(strict !== false && parameters.additionalProperties !== false, `Invalid schema for function '${name}'.`);
    return (body.tools ?? []).map(({ name }: Json) => name);
  },
  reply(request, move, id) {
    const model = modelOf(request);
    const encrypted_content = request.body.include ? signatureOf(`rs_${id}`) : undefined;
    const thought = reasons(model) ? [{ type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content }] : [];
    const said =
      'text' in move
        ? {
            type: 'message',
            id: `msg_${id}`,
            role: 'assistant',
            content: [{ type: 'output_text', text: move.text, annotations: [] }],
          }
        : {
            type: 'function_call',
            id: `fc_${id}`,
            call_id: `call_${id}`,
            name: move.tool,
            arguments: JSON.stringify(move.input),
          };
    const usage = { input_tokens: 900, output_tokens: 100, total_tokens: 1000 };
    return { id: `resp_${id}`, object: 'response', status: 'completed', model, output: [...thought, said], usage };
  },
};
