import { z } from 'zod';
import { connectorName } from '@/core/connectors/connector';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import { matchSchema } from './match-arguments';

const replyShape = {
  result: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown()), z.null()])
    .optional()
    .describe('Text, or a value that is sent as JSON. For http_request, the body'),
  error: z.string().min(1).optional().describe('Makes the call fail with this message'),
  status: z.int().min(100).max(599).optional().describe('For http_request; 200 unless given'),
};

const replySchema = z.strictObject(replyShape).refine(isReply, 'a reply needs "result", "error" or "status"');

export type MockReply = z.infer<z.ZodObject<typeof replyShape>>;

function isReply(reply: MockReply): boolean {
  return reply.result !== undefined || reply.error !== undefined || reply.status !== undefined;
}

const callSchema = z.strictObject({
  tool: z.string().regex(/^[\w-]{1,64}$/, 'a tool is named with up to 64 letters, digits, "-" and "_"'),
  match: matchSchema.optional(),
  contains: z.string().min(1).optional().describe('Text that must occur somewhere in the arguments'),
});

/** Which calls a mock is for. */
export type CallPattern = z.infer<typeof callSchema>;

export const mockSchema = z
  .strictObject({
    ...callSchema.shape,
    after: callSchema.optional().describe('It answers only once the trial has made such a call'),
    ...replyShape,
    sequence: z.array(replySchema).min(1).optional().describe('Replies in order; the last one repeats'),
    passthrough: z.boolean().optional().describe('Sends the matching calls to the real tool'),
    connector: connectorName.optional().describe('The connector that this stands in for, which is then not started'),
    description: z.string().optional().describe('What the model is told of a tool that exists only as a mock'),
    input_schema: z.record(z.string(), z.unknown()).optional(),
  })
  .refine(
    (mock) => [isReply(mock), mock.sequence !== undefined, mock.passthrough].filter(Boolean).length === 1,
    'a mock needs exactly one of: a reply ("result", "error", "status"), "sequence" or "passthrough: true"',
  )
  .refine(
    (mock) =>
      mock.tool === HTTP_REQUEST || [mock, ...(mock.sequence ?? [])].every(({ status }) => status === undefined),
    'only http_request has a status; use "error" to make another tool fail',
  );

export type Mock = z.infer<typeof mockSchema>;
