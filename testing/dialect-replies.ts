import type { DialectName } from '@/core/records/capture';
import { event } from './upstream';

/** A text, or one tool call. `input` is a string for a Responses tool that takes free text. */
export type Move = string | { name: string; namespace?: string; input: object | string };

export interface Reply {
  id: string;
  model: string;
  move: Move;
  input_tokens: number;
  output_tokens: number;
}

interface Written {
  whole: object;
  stream: string;
}

function messages({ id, model, move, input_tokens, output_tokens }: Reply): Written {
  const [block, empty, delta, stop_reason] =
    typeof move === 'string'
      ? [{ type: 'text', text: move }, { text: '' }, { type: 'text_delta', text: move }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: move.name, input: move.input },
          { input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
          'tool_use',
        ];
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model };
  const events = [
    { type: 'message_start', message: { ...message, content: [], usage: { input_tokens, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens } },
    { type: 'message_stop' },
  ];
  return {
    whole: { ...message, content: [block], stop_reason, usage: { input_tokens, output_tokens } },
    stream: events.map(event).join(''),
  };
}

function responsesItem(id: string, move: Move): object {
  if (typeof move === 'string') {
    const content = [{ type: 'output_text', text: move, annotations: [] }];
    return { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content };
  }
  const { input, ...tool } = move;
  const call = { ...tool, call_id: `call_${id}`, status: 'completed' };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', id: `ctc_${id}`, ...call, input }
    : { type: 'function_call', id: `fc_${id}`, ...call, arguments: JSON.stringify(input) };
}

function responses({ id, model, move, input_tokens, output_tokens }: Reply): Written {
  const item = responsesItem(id, move);
  const begun = { id: `resp_${id}`, object: 'response', created_at: Math.floor(Date.now() / 1000), model };
  const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
  const whole = { ...begun, status: 'completed', output: [item], usage };
  const text = { type: 'response.output_text.delta', item_id: `msg_${id}`, output_index: 0, content_index: 0 };
  const events = [
    { type: 'response.created', response: { ...begun, status: 'in_progress', output: [] } },
    {
      type: 'response.output_item.added',
      output_index: 0,
      item: { ...item, ...('content' in item && { content: [] }) },
    },
    ...(typeof move === 'string' ? [{ ...text, delta: move }] : []),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: whole },
  ];
  return { whole, stream: events.map(event).join('') };
}

function chat({ id, model, move, input_tokens, output_tokens }: Reply): Written {
  const call = typeof move === 'string' ? null : { name: move.name, arguments: JSON.stringify(move.input) };
  const message = call
    ? {
        role: 'assistant',
        content: null,
        tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }],
      }
    : { role: 'assistant', content: move };
  const finish_reason = call ? 'tool_calls' : 'stop';
  const usage = {
    prompt_tokens: input_tokens,
    completion_tokens: output_tokens,
    total_tokens: input_tokens + output_tokens,
  };
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
  const chunks = [
    { choices: [{ index: 0, delta: message }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ];
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    stream: `${chunks.map((chunk) => event({ ...head, object: 'chat.completion.chunk', ...chunk })).join('')}data: [DONE]\n\n`,
  };
}

function gemini({ id, model, move, input_tokens, output_tokens }: Reply): Written {
  const part = typeof move === 'string' ? { text: move } : { functionCall: { name: move.name, args: move.input } };
  const whole = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: input_tokens,
      candidatesTokenCount: output_tokens,
      totalTokenCount: input_tokens + output_tokens,
    },
    modelVersion: model,
    responseId: id,
  };
  return { whole, stream: event(whole) };
}

/** A reply as each provider sends it, whole and streamed. */
export const WRITE_REPLY: Record<Exclude<DialectName, 'bedrock-converse'>, (reply: Reply) => Written> = {
  'anthropic-messages': messages,
  'openai-responses': responses,
  'openai-chat': chat,
  gemini,
};
