import type { DialectName } from '@/core/records/capture';
import { decodeBody } from './decode-body';
import type { Arrival, BodyFacts } from './relayed-call';

// Streams open with pings, roles and echoes of the request, none of which the model generated.
const FIRST_TOKEN: Record<DialectName, RegExp> = {
  'openai-chat': /"(?:content|text|reasoning|reasoning_content|refusal)":\s*(?:"[^"]|\[\s*\{)|"tool_calls":\s*\[\s*\{/,
  'openai-responses': /"response\.[a-z_.]+\.delta"|"response\.output_item\.done"/,
  'anthropic-messages': /"content_block_(?:delta|stop)"/,
  gemini: /"parts":/,
  'bedrock-converse': /"contentBlock(?:Delta|Stop)":|"(?:generation|outputText)":\s*"[^"]/,
};

/** Bedrock's InvokeModel streams in the model's own format, which its path does not tell. */
const ANY_FIRST_TOKEN = new RegExp(
  Object.values(FIRST_TOKEN)
    .map(({ source }) => source)
    .join('|'),
);

/** When the first generated token arrived; undefined if none did. */
export async function timeToFirstToken(
  dialect: DialectName | null,
  reply: Buffer,
  facts: BodyFacts,
  arrivals: Arrival[],
): Promise<number | undefined> {
  let found: number | undefined;
  let [low, high] = [0, arrivals.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const [bytes, ms] = arrivals[middle] as Arrival;
    const { data } = await decodeBody(reply.subarray(0, bytes), facts);
    if ((dialect ? FIRST_TOKEN[dialect] : ANY_FIRST_TOKEN).test(data.toString('latin1')))
      [found, high] = [ms, middle - 1];
    else low = middle + 1;
  }
  return found;
}
