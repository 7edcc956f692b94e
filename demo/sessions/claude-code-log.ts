import type { JsonObject } from '@/core/json';
import { type SampleSkill, SessionLog } from './session-log';

const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the " +
  'new_string was NOT written to the file). To tell you how to proceed, the user said:';

export class SampleClaudeCodeLog extends SessionLog {
  folderOf({ name }: SampleSkill): string {
    return `${this.setup.cwd}/.claude/skills/${name}`;
  }

  title(aiTitle: string): void {
    this.write({ type: 'ai-title', aiTitle, sessionId: this.main.id });
  }

  ask(text: string): void {
    this.user(text);
  }

  type(skill: SampleSkill): void {
    this.user(`<command-message>${skill.name}</command-message>\n<command-name>/${skill.name}</command-name>`);
    this.expand(skill);
  }

  interrupt(): void {
    this.user([{ type: 'text', text: '[Request interrupted by user]' }]);
  }

  decline(command: string, reason: string): void {
    const id = this.callTool('Bash', { command });
    this.wait(10, 40);
    this.result(id, `${REFUSAL}\n${reason}`, true);
  }

  load(skill: SampleSkill): void {
    const id = this.callTool('Skill', { skill: skill.name });
    this.result(id, `Launching skill: ${skill.name}`);
    this.expand(skill, id);
  }

  run(command: string, output: string, exitCode: number = 0): void {
    const text = exitCode === 0 ? output : `Exit code ${exitCode}\n${output}`;
    this.result(this.callTool('Bash', { command }), text, exitCode !== 0);
  }

  read(path: string, text: string): void {
    this.result(this.callTool('Read', { file_path: this.absolute(path) }), text);
  }

  edit(path: string, old_string: string, new_string: string): void {
    const file_path = this.absolute(path);
    const id = this.callTool('Edit', { file_path, old_string, new_string });
    this.result(id, `The file ${file_path} has been updated successfully.`);
  }

  callServer(server: string, tool: string, input: JsonObject, output: string): void {
    this.result(this.callTool(`mcp__${server}__${tool}`, input), output);
  }

  delegate(prompt: string, work: () => void, report: string): void {
    const id = this.callTool('Agent', { description: 'Search the code', subagent_type: 'Explore', prompt });
    this.inSubAgent(() => {
      this.user(prompt);
      work();
      this.answer(report);
    });
    this.result(id, report);
  }

  answer(text: string): void {
    this.assistant({ type: 'text', text }, 'end_turn');
  }

  compact(summary: string): void {
    const compactMetadata = { trigger: 'auto', preTokens: this.thread.tokens };
    this.line({ type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted', compactMetadata });
    this.clearHistory();
    const lead = 'This session is being continued from a previous conversation that ran out of context.';
    this.user(`${lead}\n\n${summary}`, { isCompactSummary: true });
  }

  private absolute(path: string): string {
    return path.startsWith('/') ? path : `${this.setup.cwd}/${path}`;
  }

  private expand(skill: SampleSkill, sourceToolUseID?: string): void {
    const text = `Base directory for this skill: ${this.folderOf(skill)}\n\n${skill.body}`;
    this.user([{ type: 'text', text }], { isMeta: true, sourceToolUseID });
  }

  private callTool(name: string, input: JsonObject): string {
    const id = `toolu_${this.random.hex(24)}`;
    this.assistant({ type: 'tool_use', id, name, input }, 'tool_use');
    return id;
  }

  private result(tool_use_id: string, content: string, is_error: boolean = false): void {
    this.wait(0.1, 0.9);
    this.user([{ type: 'tool_result', tool_use_id, content, is_error }]);
  }

  private user(content: string | JsonObject[], more: JsonObject = {}): void {
    this.addToHistory(content);
    this.line({ type: 'user', message: { role: 'user', content }, ...more });
  }

  private assistant(block: JsonObject, stop_reason: string): void {
    const { input, cached, output } = this.callModel(block);
    const usage = {
      input_tokens: 0,
      cache_creation_input_tokens: input - cached,
      cache_read_input_tokens: cached,
      output_tokens: output,
    };
    const [id, requestId] = ['msg_', 'req_'].map((prefix) => prefix + this.random.hex(24));
    const { model } = this.setup;
    const message = { id, type: 'message', role: 'assistant', model, content: [block], stop_reason, usage };
    this.line({ type: 'assistant', message, requestId });
  }

  private line(fields: JsonObject): void {
    const isSidechain = this.thread !== this.main;
    this.write({
      parentUuid: this.thread.lines.findLast(({ uuid }) => uuid)?.uuid ?? null,
      uuid: this.uuid(),
      sessionId: this.main.id,
      cwd: this.setup.cwd,
      isSidechain,
      agentId: isSidechain ? this.thread.id.slice(0, 7) : undefined,
      ...fields,
    });
  }
}
