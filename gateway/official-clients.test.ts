import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { useGateway } from '@/testing/gateway';
import { ANSWER, ARGUMENTS, toolLoop } from '@/testing/tool-loop-replies';

useTestDatabase();
const rig = useGateway();

const QUESTION = 'What is the weather in Oslo?';
const FAILURE = 'Error: the weather service is down';
const parameters = { type: 'object' as const, properties: { city: { type: 'string' } } };

const clientOptions = (path: string) => ({
  baseURL: `http://127.0.0.1:${rig.gateway.port}${path}`,
  apiKey: 'dummy-provider-key',
  defaultHeaders: rig.labelled(),
  maxRetries: 0,
});

async function expectToolLoop(result: string) {
  const [first, second] = await rig.captures(2);
  const failing = result === FAILURE;
  const error = failing ? expect.any(String) : null;
  const usage = { input_tokens: 100, output_tokens: 10, usage_estimated: false };
  const call = {
    name: 'weather',
    arguments: ARGUMENTS,
    result: expect.stringContaining(result),
    error,
    duration_estimated: true,
  };
  expect(first).toMatchObject({ ...usage, failing, tool_calls: [call] });
  expect(first?.score === 0).toBe(failing);
  expect(second).toMatchObject({ ...usage, failing: false, text: ANSWER, session: first?.session, tool_calls: [] });
}

describe.each([
  { stream: false, result: 'Sunny' },
  { stream: true, result: FAILURE },
])('a tool loop, stream: $stream', ({ stream, result }) => {
  it('works with openai, Chat Completions', async () => {
    rig.upstream.answer = toolLoop('openai-chat', stream);
    const { completions } = new OpenAI(clientOptions('/v1')).chat;
    const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: QUESTION }];
    const body = {
      model: 'gpt-5-mini',
      messages,
      tools: [{ type: 'function' as const, function: { name: 'weather', parameters } }],
    };
    const ask = async () =>
      (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body))).choices[0]?.message;
    const asked = (await ask()) as OpenAI.ChatCompletionMessage;
    messages.push(asked, { role: 'tool', tool_call_id: asked.tool_calls?.[0]?.id ?? '', content: result });
    expect((await ask())?.content).toBe(ANSWER);
    expect(rig.upstream.requests[0]?.headers.authorization).toBe('Bearer dummy-provider-key');
    await expectToolLoop(result);
  });

  it('works with openai, Responses', async () => {
    rig.upstream.answer = toolLoop('openai-responses', stream);
    const { responses } = new OpenAI(clientOptions('/openai'));
    const tools = [{ type: 'function' as const, name: 'weather', parameters, strict: false }];
    const ask = (input: string | OpenAI.Responses.ResponseInput, previous_response_id?: string) => {
      const body = { model: 'gpt-5-mini', input, tools, previous_response_id };
      return stream ? responses.stream(body).finalResponse() : responses.create(body);
    };
    const asked = await ask(QUESTION);
    const { call_id } = asked.output[0] as OpenAI.Responses.ResponseFunctionToolCall;
    const answered = await ask([{ type: 'function_call_output', call_id, output: result }], asked.id);
    expect(answered.output).toMatchObject([{ content: [{ text: ANSWER }] }]);
    await expectToolLoop(result);
  });

  it('works with @anthropic-ai/sdk', async () => {
    rig.upstream.answer = toolLoop('anthropic-messages', stream);
    const client = new Anthropic(clientOptions('/anthropic'));
    const messages: Anthropic.MessageParam[] = [{ role: 'user', content: QUESTION }];
    const body = {
      model: 'claude-haiku-4-5',
      max_tokens: 100,
      messages,
      tools: [{ name: 'weather', input_schema: parameters }],
    };
    const ask = async () =>
      (await (stream ? client.messages.stream(body).finalMessage() : client.messages.create(body))).content;
    const content = await ask();
    const tool_use_id = (content[0] as Anthropic.ToolUseBlock).id;
    const toolResult = { type: 'tool_result' as const, tool_use_id, content: result, is_error: result === FAILURE };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [toolResult] });
    expect(await ask()).toMatchObject([{ text: ANSWER }]);
    expect(rig.upstream.requests[0]?.headers.authorization).toBe('Bearer dummy-provider-key');
    await expectToolLoop(result);
  });

  it('works with @google/genai', async () => {
    rig.upstream.answer = toolLoop('gemini', stream);
    const { apiKey, baseURL: baseUrl, defaultHeaders: headers } = clientOptions('/gemini');
    const chat = new GoogleGenAI({ apiKey, httpOptions: { baseUrl, headers } }).chats.create({
      model: 'gemini-2.5-flash',
      config: { tools: [{ functionDeclarations: [{ name: 'weather', parametersJsonSchema: parameters }] }] },
    });
    const ask = async (message: Parameters<typeof chat.sendMessage>[0]['message']) => {
      if (!stream) return [await chat.sendMessage({ message })];
      const chunks = [];
      for await (const chunk of await chat.sendMessageStream({ message })) chunks.push(chunk);
      return chunks;
    };
    expect((await ask(QUESTION))[0]?.functionCalls).toEqual([{ name: 'weather', args: ARGUMENTS }]);
    const response = result === FAILURE ? { error: result } : { output: result };
    const chunks = await ask({ functionResponse: { name: 'weather', response } });
    expect(chunks.map((chunk) => chunk.text).join('')).toBe(ANSWER);
    await expectToolLoop(result);
  });
});
