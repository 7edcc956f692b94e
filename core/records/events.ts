import { z } from 'zod';

/** A 64-bit hash in decimal digits: see `turn-keys.ts`. */
export const keySchema = z
  .string()
  .refine((key) => /^-?\d{1,19}$/.test(key) && `${BigInt.asIntN(64, BigInt(key))}` === key);

/** Something that a capture tells of its session besides the call itself. It holds no content. */
export const eventSchema = z
  .object({
    type: z.enum([
      /** A person's message, or in a sub-agent's conversation its brief. */
      'prompt',
      'interrupted',
      /** The person refused the tool call `name`. */
      'declined',
      'compacted',
      'title',
      /** A tool call used a file in the folder of the skill `name`. */
      'skill_file',
      /** The agent's answer ends by asking the person something. */
      'question',
      /** The person's message is a few words. With the `name` "yes", they do no more than agree or pick an option. */
      'short_reply',
      /** The request offers no tools, as a client's own requests for a title or a topic do not. */
      'no_tools',
      /** The client made the call for itself, as for a summary or a suggestion. */
      'side_call',
      /** The reply starts a sub-agent, whose first request looks for it by `key`: see `turn-keys.ts`. */
      'brief',
      /** Left when the content is dropped: the tool `name` failed, and `key` is the same for the same error. */
      'failure',
    ]),
    name: z.string().optional(),
    /**
     * Left out, the request brought it. `reply`: it came of the reply's tool calls. `later`: a log has it after this call,
     * and it counts only while no further call has brought it in its request. `earlier`: it is the newest message in
     * the history of a request that brings none.
     */
    when: z.enum(['reply', 'later', 'earlier']).optional(),
    /** The same wherever the event is told again, as it is in a request that is sent twice, or a summary in every request. */
    key: z.string().optional(),
    /** A short hash of a message, which is the same wherever in a history it stands. */
    hash: z.string().optional(),
    /** What sort a failure is. */
    category: z.string().optional(),
  })
  .refine(({ type, key }) => type !== 'brief' || keySchema.safeParse(key).success);

export type CaptureEvent = z.infer<typeof eventSchema>;

/** What an agent's log says around a call that the call's bodies do not. */
export const logNotesSchema = z.object({
  /** The session's title. */
  title: z.string().optional(),
  /** The history was compacted before this call, and the request has no summary that shows it. */
  compacted: z.boolean().optional(),
  /** How those of the request's messages begin that the client wrote, though they read as the person's. */
  client_texts: z.array(z.string()).optional(),
  /** The user messages that follow the log's last call. */
  later_texts: z.array(z.string()).optional(),
  /** For each time that the person stopped the agent before this call, how many of the request's user messages came first. */
  stops: z.array(z.int()).optional(),
  /** The same among `later_texts`. */
  later_stops: z.array(z.int()).optional(),
});

export type LogNotes = z.infer<typeof logNotesSchema>;
