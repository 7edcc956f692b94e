import { checkGoogle } from './clouds';
import {
  type Json,
  type Received,
  refuseIf,
  refuseOtherKeys,
  STAND_IN_KEY,
  type StandIn,
  signatureOf,
} from './stand-in';

const MODEL = /\/models\/(gemini-(?:2\.5-flash|3\.8-flash|3\.1-pro-preview)):/;
const OPENAPI_KEYS = 'type format title description nullable enum items properties required anyOf minimum maximum';

const unknown = (key: string): string => `Invalid JSON payload received. Unknown name "${key}": Cannot find field.`;
const modelOf = ({ url }: Received): string => MODEL.exec(url.pathname)?.[1] ?? '';

/** `parameters` takes a subset of OpenAPI. */
function checkParameters(schema: Json): void {
  refuseOtherKeys(schema, OPENAPI_KEYS, unknown);
  refuseIf(schema.type === 'array' && !schema.items, 'parameters.items: missing field.');
  refuseIf(
    schema.format && !['enum', 'date-time'].includes(schema.format),
    "only 'enum' and 'date-time' are supported",
  );
  for (const inner of [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items ?? []].flat())
    checkParameters(inner);
}

function checkContents(contents: Json[]): void {
  for (const [index, { role, parts }] of contents.entries()) {
    refuseIf(parts.length === 0, `contents[${index}].parts: must not be empty.`);
    const calls = parts.filter((part: Json) => part.functionCall);
    if (role !== 'model' || calls.length === 0) continue;
    refuseIf(!calls[0].thoughtSignature, 'Function call is missing a thought_signature in functionCall parts.');
    refuseIf(calls[0].thoughtSignature !== signatureOf(calls[0].functionCall), 'Corrupted thought signature.');
    const results = contents[index + 1]?.parts.filter((part: Json) => part.functionResponse) ?? [];
    refuseIf(results.length !== calls.length, 'The number of function responses must equal that of function calls.');
  }
}

export const gemini: StandIn = {
  check(request) {
    const { url, headers, body } = request;
    if (url.pathname.startsWith('/v1beta/models/')) {
      refuseIf(headers['x-goog-api-key'] !== STAND_IN_KEY, 'API key not valid. Please pass a valid API key.');
    } else checkGoogle(request);
    const model = modelOf(request);
    refuseIf(!model, `${url.pathname} is not found.`, 404);
    refuseOtherKeys(body, 'systemInstruction contents tools toolConfig generationConfig', unknown);
    const level = body.generationConfig?.thinkingConfig?.thinkingLevel;
    const isTaken = !model.includes('2.5') && !(model.includes('pro') && level === 'minimal');
    refuseIf(level && !isTaken, `Thinking level ${level} is not supported for this model.`);
    checkContents(body.contents);
    const declarations: Json[] = body.tools?.[0].functionDeclarations ?? [];
    for (const { parameters } of declarations) if (parameters) checkParameters(parameters);
    return declarations.map(({ name }) => name);
  },
  reply(request, move, id) {
    const functionCall = 'tool' in move && { name: move.tool, args: move.input };
    const part = functionCall ? { functionCall, thoughtSignature: signatureOf(functionCall) } : move;
    return {
      responseId: id,
      modelVersion: modelOf(request),
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 900, candidatesTokenCount: 40, thoughtsTokenCount: 60, totalTokenCount: 1000 },
    };
  },
};
