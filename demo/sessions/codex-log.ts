import type { JsonObject } from '@/core/json';
import { type SampleSkill, SessionLog, type SessionSetup } from './session-log';

const skillFile = ({ name, description, body }: SampleSkill): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}`;

export class SampleCodexLog extends SessionLog {
  /** Each thread's running totals, by its id. */
  private readonly totals = new Map<string, Record<string, number>>();

  constructor(setup: SessionSetup) {
    super(setup);
    this.openThread('cli');
  }

  folderOf({ name }: SampleSkill): string {
    return `${this.setup.cwd}/.agents/skills/${name}`;
  }

  title(thread_name: string): void {
    this.event({ type: 'thread_name_updated', thread_id: this.main.id, thread_name });
  }

  ask(text: string): void {
    const { cwd, model } = this.setup;
    const turn_id = this.uuid();
    this.event({ type: 'task_started', turn_id });
    this.write({ type: 'turn_context', payload: { turn_id, cwd, model } });
    this.user(text);
    this.event({ type: 'user_message', message: text });
  }

  type(skill: SampleSkill): void {
    this.ask(`$${skill.name}`);
    const path = `${this.folderOf(skill)}/SKILL.md`;
    this.user(`<skill>\n<name>${skill.name}</name>\n<path>${path}</path>\n${skillFile(skill)}\n</skill>`);
  }

  interrupt(): void {
    this.user('<turn_aborted>\nThe user interrupted the previous turn on purpose.\n</turn_aborted>');
    this.event({ type: 'turn_aborted', reason: 'interrupted' });
  }

  /** Codex takes no reason with a refusal, so the person gives it as their next message. */
  decline(cmd: string, reason: string): void {
    this.result(this.callTool('exec_command', { cmd }), 'exec command rejected by user');
    this.wait(10, 40);
    this.ask(reason);
  }

  load(skill: SampleSkill): void {
    this.read(`${this.folderOf(skill)}/SKILL.md`, skillFile(skill));
  }

  run(cmd: string, output: string, exitCode: number = 0): void {
    const id = this.callTool('exec_command', { cmd, workdir: this.setup.cwd });
    const header = `Chunk ID: ${this.random.hex(6)}\nWall time: ${this.random.fraction().toFixed(4)} seconds`;
    this.result(id, `${header}\nProcess exited with code ${exitCode}\nOutput:\n${output}`);
  }

  read(path: string, text: string): void {
    this.run(`cat ${path}`, text);
  }

  edit(path: string, from: string, to: string): void {
    const call_id = `call_${this.random.hex(24)}`;
    const input = `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`;
    this.reply({ type: 'custom_tool_call', status: 'completed', call_id, name: 'apply_patch', input });
    const output = { output: `Success. Updated the following files:\nM ${path}\n`, metadata: { exit_code: 0 } };
    this.result(call_id, JSON.stringify(output), 'custom_tool_call_output');
  }

  callServer(server: string, tool: string, input: JsonObject, output: string): void {
    this.result(this.callTool(`mcp__${server}__${tool}`, input), output);
  }

  delegate(message: string, work: () => void, report: string): void {
    const spawn = this.callTool('spawn_agent', { agent_type: 'explorer', message });
    let agent_id = '';
    this.inSubAgent(() => {
      agent_id = this.thread.id;
      this.openThread({ subagent: { thread_spawn: { parent_thread_id: this.main.id, depth: 1 } } });
      this.ask(message);
      work();
      this.answer(report);
    });
    this.result(spawn, JSON.stringify({ agent_id }));
    const status = { [agent_id]: { completed: report } };
    this.result(this.callTool('wait_agent', { targets: [agent_id] }), JSON.stringify({ status }));
  }

  answer(text: string): void {
    this.reply({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
    this.event({ type: 'task_complete', last_agent_message: text });
  }

  compact(message: string): void {
    this.clearHistory();
    this.addToHistory(message);
    this.write({ type: 'compacted', payload: { message } });
    this.event({ type: 'context_compacted' });
  }

  private openThread(source: unknown): void {
    this.write({ type: 'session_meta', payload: { id: this.thread.id, cwd: this.setup.cwd, source } });
  }

  private callTool(name: string, input: JsonObject): string {
    const call_id = `call_${this.random.hex(24)}`;
    this.reply({ type: 'function_call', name, arguments: JSON.stringify(input), call_id });
    return call_id;
  }

  private result(call_id: string, output: string, type: string = 'function_call_output'): void {
    this.wait(0.1, 0.9);
    this.input({ type, call_id, output });
  }

  private user(text: string): void {
    this.input({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  }

  private input(payload: JsonObject): void {
    this.addToHistory(payload);
    this.write({ type: 'response_item', payload });
  }

  private reply(payload: JsonObject): void {
    const { input, cached, output } = this.callModel(payload);
    const last = { input_tokens: input, cached_input_tokens: cached, output_tokens: output };
    const before = this.totals.get(this.thread.id);
    const total = Object.fromEntries(Object.entries(last).map(([key, count]) => [key, count + (before?.[key] ?? 0)]));
    this.totals.set(this.thread.id, total);
    this.write({ type: 'response_item', payload });
    this.event({ type: 'token_count', info: { total_token_usage: total, last_token_usage: last } });
  }

  private event(payload: JsonObject): void {
    this.write({ type: 'event_msg', payload });
  }
}
