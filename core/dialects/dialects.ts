import type { JsonObject } from '@/core/json';
import type { DialectName, ModelReply, ModelRequest } from '@/core/records/capture';
import { foldMessagesStream, readMessagesReply, readMessagesRequest } from './anthropic-messages';
import { foldConverseStream, readConverseReply, readConverseRequest } from './bedrock-converse';
import { foldGeminiStream, readGeminiReply, readGeminiRequest } from './gemini';
import { foldChatStream, readChatReply, readChatRequest } from './openai-chat';
import { foldResponsesStream, readResponsesReply, readResponsesRequest } from './openai-responses';

/** One provider API's wire format. Its readers take any shape at all, keep what fits and never throw. */
export interface Dialect {
  readRequest(body: JsonObject): ModelRequest;
  /** Joins a stream's events into the body that the call would have had unstreamed. It may change the events. */
  foldStream(events: JsonObject[]): JsonObject;
  readReply(body: JsonObject): ModelReply;
}

/** Reads what shows no dialect of its own, such as a bare error. */
export const FALLBACK_DIALECT: DialectName = 'openai-chat';

export const DIALECTS: Record<DialectName, Dialect> = {
  'openai-chat': { readRequest: readChatRequest, foldStream: foldChatStream, readReply: readChatReply },
  'openai-responses': {
    readRequest: readResponsesRequest,
    foldStream: foldResponsesStream,
    readReply: readResponsesReply,
  },
  'anthropic-messages': {
    readRequest: readMessagesRequest,
    foldStream: foldMessagesStream,
    readReply: readMessagesReply,
  },
  gemini: { readRequest: readGeminiRequest, foldStream: foldGeminiStream, readReply: readGeminiReply },
  'bedrock-converse': {
    readRequest: readConverseRequest,
    foldStream: foldConverseStream,
    readReply: readConverseReply,
  },
};
