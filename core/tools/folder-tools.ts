import { z } from 'zod';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { BASH, EDIT_FILE, READ_FILE, WRITE_FILE } from '@/core/records/tool-names';
import { type Sandbox, shellCommand } from '@/core/sandbox/sandbox';
import { textOf } from '@/core/skills/skill-file';
import { invalidArguments } from './invalid-arguments';
import { failedCall, type ToolOutcome, type ToolSource, type ToolSpec } from './tool-source';

/** Leaves room for the exit code and the note on what was left out. */
const NOTE_LENGTH = 200;

const path = z.string().min(1).describe('Relative to the working folder, or absolute');

const INPUTS = {
  [BASH]: z.object({ command: z.string().min(1) }),
  [READ_FILE]: z.object({ path }),
  [WRITE_FILE]: z.object({ path, content: z.string() }),
  [EDIT_FILE]: z.object({
    path,
    find: z.string().min(1).describe('Text that occurs exactly once'),
    replace: z.string(),
  }),
};

type Name = keyof typeof INPUTS;

const DESCRIPTIONS: Record<Name, string> = {
  [BASH]: 'Run a shell command. Each call starts a new shell in the working folder.',
  [READ_FILE]: 'Read a text file.',
  [WRITE_FILE]: 'Create or overwrite a text file.',
  [EDIT_FILE]: 'Replace one passage of a text file.',
};

export const FOLDER_NOTE =
  "You have a working folder of your own. Each skill's files, scripts included, are in $SKILLS_DIR/<skill name>.";

export function folderToolSpecs(): ToolSpec[] {
  return (Object.keys(INPUTS) as Name[]).map((name) => {
    const { $schema: _, additionalProperties: __, ...input_schema } = z.toJSONSchema(INPUTS[name]);
    return { name, description: DESCRIPTIONS[name], input_schema, connector: null };
  });
}

/** The built-in agent's shell and file tools. `skills` is the folder that `$SKILLS_DIR` names. */
export function folderTools(sandbox: Sandbox, skills: string, max_result_chars: number): ToolSource {
  const located = (given: string): string =>
    given.replace(/^\$(?:SKILLS_DIR\b|\{SKILLS_DIR\})/, skills).replace(/^~(?=\/)/, sandbox.home);

  async function readText(given: string): Promise<string> {
    const found = await sandbox.read(located(given), LIMITS.inputFileBytes);
    if (found === null) throw new Error(`There is no file ${given}.`);
    if (found.kind === 'folder') throw new Error(`${given} is a folder.`);
    if (found.content && textOf(found.content) !== null) return Buffer.from(found.content).toString();
    throw new Error(`${given} (${formatBytes(found.size)}) cannot be read as text. Use ${BASH}.`);
  }

  async function writeText(given: string, content: string): Promise<ToolOutcome> {
    if (given.endsWith('/')) throw new Error(`${given} names a folder.`);
    await sandbox.write([{ path: located(given), content }]);
    return { result: `Wrote ${given}.`, error: null };
  }

  const handlers: { [N in Name]: (input: z.infer<(typeof INPUTS)[N]>, signal?: AbortSignal) => Promise<ToolOutcome> } =
    {
      async [BASH]({ command }, signal) {
        const kept_bytes = Math.max(max_result_chars - NOTE_LENGTH, max_result_chars / 2);
        const { code, output, limit } = await sandbox.run(shellCommand(command), { kept_bytes }, signal);
        const stopped = signal?.aborted ? String(signal.reason) : limit && `Stopped: ${limit}.`;
        if (code === 0 && !limit) return { result: output || '(no output)', error: null };
        const error = stopped ?? `Exit code ${code}`;
        return { result: `${error}\n${output}`, error };
      },
      [READ_FILE]: async (input) => ({ result: await readText(input.path), error: null }),
      [WRITE_FILE]: (input) => writeText(input.path, input.content),
      async [EDIT_FILE]({ path: given, find, replace }) {
        const pieces = (await readText(given)).split(find);
        if (pieces.length !== 2)
          return failedCall(`"find" occurs ${pieces.length - 1} times in ${given}, and must occur once.`);
        return writeText(given, pieces.join(replace));
      },
    };

  async function call(name: Name, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
    const input = INPUTS[name].safeParse(args);
    if (!input.success) return invalidArguments(input.error);
    return handlers[name](input.data as never, signal).catch((error: Error) => failedCall(error.message));
  }

  return {
    tools: folderToolSpecs(),
    call: async (name, args, signal) => ({ ...(await call(name as Name, args, signal)), own: true }),
    // They change nothing but the trial's own folder. What a command sends to a host is checked on its way out.
    isReadOnly: () => true,
  };
}
