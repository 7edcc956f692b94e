import type { DialectName } from '@/core/records/capture';
import { readMessagesReply } from './anthropic-messages/reply';
import { readMessagesRequest } from './anthropic-messages/request';
import { foldMessagesStream } from './anthropic-messages/stream';
import { readConverseReply } from './bedrock-converse/reply';
import { readConverseRequest } from './bedrock-converse/request';
import { foldConverseStream } from './bedrock-converse/stream';
import type { Dialect } from './dialect';
import { readGeminiReply } from './gemini/reply';
import { readGeminiRequest } from './gemini/request';
import { foldGeminiStream } from './gemini/stream';
import { readChatReply } from './openai-chat/reply';
import { readChatRequest } from './openai-chat/request';
import { foldChatStream } from './openai-chat/stream';
import { readResponsesReply } from './openai-responses/reply';
import { readResponsesRequest } from './openai-responses/request';
import { foldResponsesStream } from './openai-responses/stream';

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
