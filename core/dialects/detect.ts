import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { DialectName } from '@/core/records/capture';

/** The model's id is percent-encoded, but not every client encodes the slash within an ARN. */
const BEDROCK = /\/model\/(.+)\/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?|count-tokens)$/;
const INVOKE_MODEL = /\/model\/.+\/invoke(?:-with-response-stream)?$/;

const GENERATING: [RegExp, DialectName][] = [
  [/\/model\/.+\/converse(?:-stream)?$/, 'bedrock-converse'],
  [/\/(?:completions|embeddings)$/, 'openai-chat'],
  [/\/responses(?:\/compact)?$/, 'openai-responses'],
  [
    /(?<!\/threads\/[^/]+)\/messages$|\/anthropic\/models\/(?!count-tokens)[^/]+:(?:streamR|r)awPredict$/,
    'anthropic-messages',
  ],
  [
    /:(?:generateContent|streamGenerateContent|embedContent|batchEmbedContents)$|embedding[^/]{0,40}:predict$/,
    'gemini',
  ],
];

const FREE: [RegExp, DialectName][] = [
  [/\/messages\/count_tokens$/, 'anthropic-messages'],
  [/\/responses\/(?:input_tokens|[^/]+\/input_items)$/, 'openai-responses'],
  [/:countTokens$/, 'gemini'],
  [/\/model\/.+\/count-tokens$/, 'bedrock-converse'],
];

const POLL = /\/responses\/(?!compact$|input_tokens$)[^/]+(?:\/cancel)?$/;

/** Takes a path or a whole URL. */
function barePath(path: string): string {
  const bare = (path.slice(0, 2000).split(/[?#]/, 1)[0] ?? '').replace(/%3A/gi, ':');
  return `/${bare.endsWith('/') ? bare.slice(0, -1) : bare}`;
}

function match(table: [RegExp, DialectName][], path: string): DialectName | null {
  return table.find(([pattern]) => pattern.test(path))?.[1] ?? null;
}

export function dialectOfPath(path: string): DialectName | null {
  const bare = barePath(path);
  return match(GENERATING, bare) ?? match(FREE, bare) ?? (POLL.test(bare) ? 'openai-responses' : null);
}

export function isBedrockPath(path: string): boolean {
  return BEDROCK.test(barePath(path));
}

/** The path fetches a reply that an earlier call began. */
export function isPollPath(path: string): boolean {
  return POLL.test(barePath(path));
}

/** The path counts tokens or lists inputs, which costs nothing. */
export function isFreePath(path: string): boolean {
  return match(FREE, barePath(path)) !== null;
}

/** Whether a call can carry usage. A poll can: it is the only place where a background reply's shows. */
export function isBilledCall(method: string, path: string): boolean {
  const verb = method.toUpperCase();
  if (isPollPath(path)) return verb === 'GET' || verb === 'POST';
  const bare = barePath(path);
  return verb === 'POST' && (match(GENERATING, bare) !== null || INVOKE_MODEL.test(bare));
}

/** Cancelling, uploading a file, moderation, and Vertex's ways to count tokens. */
const OTHER_FREE =
  /[/:]cancel$|\/(?:files|moderations|uploads(?:\/[^/]+\/(?:parts|complete))?)$|:computeTokens$|\/count-tokens:rawPredict$/;

/** Whether a call can start work that costs money. Unlike `isBilledCall`, this covers images, speech, batches and unknown paths. */
export function startsPaidWork(method: string, path: string): boolean {
  const bare = barePath(path);
  return method === 'POST' && !POLL.test(bare) && match(FREE, bare) === null && !OTHER_FREE.test(bare);
}

/** Gemini, Vertex, Azure and Bedrock name the model or its deployment in the path. */
export function modelOfPath(path: string): string | null {
  const bare = barePath(path);
  const bedrock = BEDROCK.exec(bare)?.[1]?.replace(/%2F/gi, '/');
  return bedrock ?? /\/(?:models|tunedModels|deployments)\/([^/:]+)[:/]/.exec(bare)?.[1] ?? null;
}

const GEMINI_REPLY_KEYS = [
  'candidates',
  'usageMetadata',
  'usage_metadata',
  'promptFeedback',
  'embedding',
  'embeddings',
];

/** Takes a whole body or one event of a stream. */
export function dialectOfReply(body: JsonObject): DialectName | null {
  const kind = asText(body.object) ?? asText(body.type) ?? '';
  if (body.choices) return 'openai-chat';
  if (kind.startsWith('response') || Array.isArray(body.output)) return 'openai-responses';
  if (/^(?:message|content_block)/.test(kind) || Array.isArray(body.content)) return 'anthropic-messages';
  if (asObject(body.output).message ?? body.messageStart ?? body.contentBlockDelta) return 'bedrock-converse';
  if (GEMINI_REPLY_KEYS.some((key) => body[key])) return 'gemini';
  const usage = asObject(body.usage);
  if ('prompt_tokens' in usage || kind === 'list') return 'openai-chat';
  return 'cache_read_input_tokens' in usage || 'cache_creation_input_tokens' in usage ? 'anthropic-messages' : null;
}

function hasAnthropicBlocks(message: unknown): boolean {
  return asArray(asObject(message).content).some((block) => {
    const { type } = asObject(block);
    return type === 'tool_use' || type === 'tool_result';
  });
}

/** Converse's blocks have no `type`. */
function isConverseRequest(body: JsonObject): boolean {
  const { type, text } = asObject(asArray(asObject(asArray(body.messages)[0]).content)[0]);
  return Boolean(body.inferenceConfig ?? body.toolConfig) || (type === undefined && text !== undefined);
}

export function dialectOfRequest(body: JsonObject): DialectName | null {
  if (body.contents) return 'gemini';
  if (isConverseRequest(body)) return 'bedrock-converse';
  if (Array.isArray(body.messages)) {
    const anthropic =
      body.system ??
      body.anthropic_version ??
      asObject(asArray(body.tools)[0]).input_schema ??
      body.messages.some(hasAnthropicBlocks);
    return anthropic ? 'anthropic-messages' : 'openai-chat';
  }
  if (body.input ?? body.instructions ?? body.previous_response_id) return 'openai-responses';
  return body.prompt ? 'openai-chat' : null;
}
