import type { ClientName } from '@/core/clients/profiles';
import type { DialectName, Exchange, ToolCall } from '@/core/records/capture';

/** What a client is given for one trial. Paths are those inside the sandbox. */
export interface ClientSetup {
  /** As the provider names it. */
  model: string;
  dialect: DialectName;
  /** The relay's origin. It takes `/v1/messages`, `/v1/responses`, `/v1/chat/completions` and `/v1beta/models/…`. */
  relay: string;
  /** A placeholder, which the relay replaces. */
  key: string;
  /** Set where the relay signs calls with one of the client's `token_variables`. The placeholder then goes there. */
  token_variable: string | null;
  home: string;
  /** The trial's folder, where the client starts. */
  folder: string;
  /** The names of the pinned skills. */
  skills: string[];
  /** The benchmark's connectors and mocked tools, as streamable HTTP servers on the relay. */
  servers: { name: string; url: string; tools: string[] }[];
  /** What is added to the client's own system prompt; empty for nothing. */
  system_prompt: string;
}

/** What one run of the client's program did. */
export interface ClientTurn {
  reply: string;
  /** In order, under the client's own tool names, each with its result. */
  tool_calls: ToolCall[];
  /** Why the client gave up, if it did. */
  error: string | null;
}

/** How to drive one coding agent without a terminal. It only describes: the caller writes the files and runs it. */
export interface CodingClient {
  name: ClientName;
  /** Its name on the `PATH`. */
  program: string;
  /** The npm package that installs it. */
  package: string;
  /** Other programs that it cannot work without, each with the system package that has it. */
  needs: readonly { program: string; package: string }[];
  /** What it can speak, the preferred one first. */
  dialects: readonly DialectName[];
  /** Variables that hold a bearer token which the client takes in place of an API key. */
  token_variables: readonly string[];
  /** Where it looks for a user's skills, relative to the home folder. */
  skills_folder: string;
  /** Set if its model has to write a script to learn what an MCP tool takes. */
  hides_tool_definitions?: boolean;
  /** Its settings, by their paths relative to the home folder. */
  files(setup: ClientSetup): Record<string, string>;
  env(setup: ClientSetup): Record<string, string>;
  /** Sends one user message. `turn` counts from 0, and a later turn continues the conversation. */
  command(setup: ClientSetup, message: string, turn: number): { args: string[]; input: string };
  /** `exchanges` are the model calls of this turn. The output may be broken off, as after a deadline. */
  read(setup: ClientSetup, message: string, stdout: string, exchanges: Exchange[]): ClientTurn;
}
