import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { type AgentEnding, endingAt, endingFor, outOfIterations } from '@/core/agents/agent';
import { refusalOfRequest, relayedPath } from '@/core/agents/relay-rules';
import { isFreePath, modelOfPath } from '@/core/dialects/detect';
import { errorBody } from '@/core/dialects/error-body';
import { BodyCopy } from '@/core/gateway/body-copy';
import { decodeBody } from '@/core/gateway/decode-body';
import { asText, isObject, tryParseJson } from '@/core/json';
import type { ClientRequest, ModelAnswer, ModelClient } from '@/core/models/model-call';
import { type Redact, redactJson } from '@/core/secrets/redact-values';

export interface RelayOptions {
  model: ModelClient;
  /** As the provider names it. */
  model_name: string;
  max_iterations: number;
  /** Hides variables' values, which a command may have printed, from the model. */
  redact: Redact;
  /** The run's: it breaks off the calls under way. */
  signal: AbortSignal;
  /** The agent's program has to be killed. */
  onEnding(ending: AgentEnding): void;
}

/** A trial's only way to a model. It counts every call, and sends each with a key that the trial never sees. */
export interface ModelRelay {
  /** What the trial is given in place of a key. */
  placeholder: string;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Waits for the calls under way, and gives all so far. The last call to the run's own model comes last. */
  answers(): Promise<ModelAnswer[]>;
}

/** Credentials, and what describes the connection or the body as it was. */
const NOT_PASSED =
  /^(?:host|connection|keep-alive|te|trailer|upgrade|expect|transfer-encoding|cookie|(?:proxy|content)-.*|accept-encoding|authorization|(?:x-(?:goog-)?)?api-key|x-(?:http-)?method.*|x-forwarded-.*)$/;

function passedHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (NOT_PASSED.test(name) ? [] : [[name, String(value)]])),
  );
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const copy = new BodyCopy();
  for await (const chunk of request) copy.add(chunk);
  const facts = { encoding: request.headers['content-encoding'], gap_at: copy.gapAt };
  const { data, gapAt } = await decodeBody(Buffer.concat(copy.kept()), facts);
  return gapAt === undefined ? tryParseJson(data.toString()) : undefined;
}

export function openRelay({ model, model_name, max_iterations, redact, signal, onEnding }: RelayOptions): ModelRelay {
  const placeholder = `sk-trial-${randomUUID()}`;
  const calls: Promise<{ answer: ModelAnswer; incidental: boolean } | null>[] = [];
  let counted = 0;

  async function send(call: ClientRequest): Promise<ModelAnswer> {
    const isFree = isFreePath(call.path);
    if (!isFree && ++counted > max_iterations) throw outOfIterations(max_iterations);
    const sending = model.call(call, signal);
    const { incidental } = call;
    // A side call that failed cost nothing, and is the client's to deal with.
    const kept = (answer: ModelAnswer): boolean => !isFree && !(incidental && answer.failure);
    calls.push(sending.then((answer) => (kept(answer) ? { answer, incidental } : null)).catch(() => null));
    const answer = await sending;
    const { failure, response } = answer;
    // A client fixes some refusals itself, as by compacting. Others have been retried already.
    const mayMend = failure?.kind === 'context' || (failure?.kind === 'unserved' && response?.status === 400);
    const ending = failure && !incidental && !mayMend && endingAt(answer);
    if (ending) onEnding(ending);
    return answer;
  }

  return {
    placeholder,
    async handle(request, response) {
      const target = relayedPath(request.method, request.url);
      const refuse = (status: number, message: string): void => {
        response.writeHead(status, { 'content-type': 'application/json' });
        response.end(JSON.stringify(errorBody(target?.dialect ?? null, status, `Skillgauge: ${message}`)));
      };
      if (target === null) return refuse(404, 'a trial may only make model calls.');
      if (![...request.rawHeaders, request.url].some((text) => text?.includes(placeholder)))
        return refuse(401, 'send the key that the trial was given.');
      const given = await readJson(request).catch(() => undefined);
      if (!isObject(given)) return refuse(400, 'the request is not a JSON object of at most 64 MB.');
      const refusal = refusalOfRequest(given);
      if (refusal !== null) return refuse(400, refusal);

      const asked = asText(given.model) ?? modelOfPath(target.path) ?? '';
      const incidental = isFreePath(target.path) || !(asked.startsWith(model_name) || model_name.startsWith(asked));
      try {
        const body = redactJson(given, redact);
        const { response: reply } = await send({
          ...target,
          headers: passedHeaders(request.headers),
          body,
          incidental,
        });
        response.writeHead(reply?.status ?? 502, { 'content-type': reply?.content_type }).end(reply?.text);
      } catch (cause) {
        onEnding(endingFor(cause));
        refuse(400, 'the trial has ended.');
      }
    },
    async answers() {
      const made = (await Promise.all(calls)).filter((call) => call !== null);
      const last = made.findLast(({ incidental }) => !incidental);
      return [...made.filter((call) => call !== last), ...(last ? [last] : [])].map(({ answer }) => answer);
    },
  };
}
