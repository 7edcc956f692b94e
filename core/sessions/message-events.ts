import { isSummary, isTyped, typedCommand, withoutEditorContext } from '@/core/captures/user-prompts';
import { CLIENT_PROFILES, refusalIn, wasStopped } from '@/core/clients/profiles';
import type { Message, Part } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';

/** What a person did, or a compaction, which is told in their role. */
type MessageEvent = { type: 'prompt' | 'interrupted' | 'compacted'; text?: string };

/** The result of Claude Code's `Skill` tool. The next text is that skill or command, in the person's role. */
const LAUNCHED = /^Launching skill: /;
/** The part after one of these is a file that opencode or Gemini CLI has attached. */
const ATTACHES = /^Called the Read tool with the following input: |^\nContent from @[^\n]*:\n$/;
/** How Claude Code passes on what the person typed while it was at work: alone, or at the end of a tool's result. */
const QUEUED =
  /(?:^|<system-reminder>\n)The user sent a new message while you were working:\n(.*?)\n\n(?:IMPORTANT: After completing|This is how Claude Code surfaces)[^\n]*\s*(?:<\/system-reminder>\s*)?$/s;
/** Searching for plain text is far quicker than for the pattern. */
const QUEUED_LEAD = 'The user sent a new message while you were working:';
const QUEUED_LENGTH = 20_000;

function queuedIn(part: Part): string | undefined {
  const mayHold = (part.type === 'text' || part.type === 'tool_result') && part.text.includes(QUEUED_LEAD);
  if (!mayHold || (part.type === 'tool_result' && !part.text.includes('<system-reminder>'))) return undefined;
  return QUEUED.exec(part.text.slice(-QUEUED_LENGTH))?.[1];
}

function isInterruption(text: string): boolean {
  return CLIENT_PROFILES.some(({ interruption }) => interruption?.test(text));
}

/** Reads messages in order, and keeps what must be remembered from one to the next. */
class MessageReader {
  readonly events: MessageEvent[] = [];
  /** How many of the next texts are a skill or a command that the client has written out. */
  private expansions = 0;
  /** Since the last reply or prompt: a client stops the turn when the person refuses a call, which is one signal. */
  private refused = false;
  /** An interruption that was only implied, and that the client may yet state. */
  private implied: MessageEvent | undefined;

  constructor(private readonly clientTexts: readonly string[]) {}

  stop(): void {
    if (this.refused || this.events.at(-1)?.type === 'interrupted') return;
    this.implied = { type: 'interrupted' };
    this.events.push(this.implied);
  }

  read({ role, parts }: Message): void {
    if (role === 'assistant') {
      [this.expansions, this.refused] = [0, false];
      return;
    }
    let prompt: MessageEvent | undefined;
    for (const [at, part] of parts.entries()) {
      if (part.type === 'tool_result') this.readResult(part.text);
      const queued = queuedIn(part);
      const before = parts[at - 1];
      if (queued) this.addPrompt(queued);
      if (queued || part.type !== 'text' || role !== 'user') continue;
      if (ATTACHES.test(part.text) || (before?.type === 'text' && ATTACHES.test(before.text))) continue;
      if (this.readMarker(part.text)) prompt = undefined;
      else if (this.expansions > 0 && !part.text.trimStart().startsWith('<')) this.expansions--;
      else if (!isTyped(part) || this.clientTexts.some((opening) => part.text.startsWith(opening))) continue;
      else if (prompt) prompt.text += `\n\n${part.text}`;
      else prompt = this.addPrompt(withoutEditorContext(part.text));
    }
  }

  private addPrompt(text: string): MessageEvent {
    const prompt: MessageEvent = { type: 'prompt', text };
    this.events.push(prompt);
    this.refused = false;
    return prompt;
  }

  private readResult(text: string): void {
    if (LAUNCHED.test(text)) this.expansions++;
    if (refusalIn(text)) this.refused = true;
    if (wasStopped(text)) this.stop();
  }

  /** Whether the text is a typed command, or the client's note of an interruption or a compaction. */
  private readMarker(text: string): boolean {
    const command = typedCommand(text);
    if (command) this.addPrompt(command);
    else if (isSummary(text)) this.events.push({ type: 'compacted' });
    else if (!isInterruption(text)) return false;
    else if (this.implied && this.events.at(-1) === this.implied) this.implied = undefined;
    else this.events.push({ type: 'interrupted' });
    this.expansions = command ? 1 : 0;
    return true;
  }
}

/** What the person did in these messages, in order, apart from refusing calls. */
export function eventsIn(
  messages: readonly Message[],
  { client_texts = [], stops = [] }: Pick<LogNotes, 'client_texts' | 'stops'> = {},
): MessageEvent[] {
  const reader = new MessageReader(client_texts);
  let said = 0;
  for (const message of messages) {
    const isSaid = message.role === 'user' && message.parts.every(({ type }) => type !== 'tool_result');
    if (isSaid && stops.includes(said++)) reader.stop();
    reader.read(message);
  }
  if (stops.some((stop) => stop >= said)) reader.stop();
  return reader.events;
}
