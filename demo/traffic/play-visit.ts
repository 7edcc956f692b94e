import type { CaptureRecord } from '@/core/records/record';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import type { Toolbox } from '@/core/tools/toolbox';
import type { Stamp } from '@/demo/model/complete';
import type { Random } from '@/demo/random';
import { PROVIDER } from '@/demo/story/settings';
import { converse } from './converse';
import { askQuestions } from './questions';
import type { Visit } from './schedule';

/** Holds one conversation, and records each model call as the gateway would. Only times and ids are made up. */
export async function* playVisit(visit: Visit, toolbox: Toolbox, random: Random): AsyncGenerator<CaptureRecord> {
  const { team, project, system_prompt, reminder, scripts } = visit.workload;
  const [model] = random.weighted(Object.entries(visit.setup.models), ([, share]) => share);
  const agent = { model, system_prompt, reminder, toolbox, max_tokens: visit.setup.max_tokens };
  const session = `sample-${random.hex(12)}`;
  let clock = visit.time;
  const stamp = (): Stamp => ({ id: random.hex(24), time: clock });

  for await (const call of converse(agent, askQuestions(random.pick(scripts), random), stamp)) {
    const { request, response } = call;
    const written = response.status === 200 ? response.body.usage.completion_tokens : 0;
    const duration_ms = random.between(250, 900) + written * 12;
    const tool_calls = call.tool_calls.map((toolCall) => ({
      ...toolCall,
      duration_ms: toolCall.name === HTTP_REQUEST ? random.between(40, 400) : random.between(1, 5),
    }));
    yield {
      id: `${session}-${clock}`,
      timestamp: new Date(clock).toISOString(),
      duration_ms,
      team,
      project,
      session,
      provider: PROVIDER,
      model,
      dialect: 'openai-chat',
      request,
      response,
      tool_calls,
    };
    // With no tool to wait for, the wait is for the user's next question.
    clock += duration_ms + (tool_calls[0]?.duration_ms ?? random.between(8_000, 60_000));
  }
}
