/** What closes a stream in each dialect. A quote within a model's text is escaped, so text cannot pass for one. */
const LAST_EVENT = new RegExp(
  [
    String.raw`^data: ?\[DONE\]`,
    String.raw`"type":\s*"(?:message_stop|response\.(?:completed|incomplete|failed|done))"`,
    String.raw`^data: ?\{\s*"metadata":`,
    '"amazon-bedrock-invocationMetrics":',
    String.raw`"(?:finishReason|blockReason)":\s*"`,
  ].join('|'),
  'm',
);

/** A stream that stops anywhere else stops within an event. */
const ENDS_WHOLE = /[}\]]\s*$|\n\s*$/;

/** Whether the text of a stream holds the event with which its provider ends a reply. */
export function hasLastEvent(stream: string): boolean {
  return LAST_EVENT.test(stream) && ENDS_WHOLE.test(stream.slice(-16));
}
