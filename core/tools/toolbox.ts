import type { DeferredTool } from '@/core/records/record';
import type { Mock } from './mock';
import type { ToolSource, ToolSpec } from './tool-source';

export interface PlannedCall {
  name: string;
  arguments: unknown;
  read_only: boolean;
}

export interface TrialOptions {
  /** The prompt's own mocks. */
  mocks?: Mock[];
  /** The tools that live in the trial's folder. */
  sources?: ToolSource[];
  /** Returns a reason to refuse the call, which then fails without reaching its tool, or null to let it through. */
  refuse?: (call: PlannedCall) => string | null;
  /** Is told why a connector could not serve a call, where that says nothing of the agent. The call still fails. */
  onOutage?: (reason: string) => void;
}

/** Its `tools` grow as the model's searches load deferred ones. */
export interface TrialTools extends Omit<ToolSource, 'close'> {
  /** Every tool that a search can load. A loaded one is added at the end of `tools`. */
  deferred?: readonly ToolSpec[];
  deferredTools(): DeferredTool[];
  /** The servers whose tools are behind `run_code`. */
  code_servers?: readonly string[];
}

/** Every tool of one run. Its results and errors are already capped and free of variables' values. */
export interface Toolbox {
  /** What follows the benchmark's system prompt: skills' names, descriptions and variables. Empty with no skills. */
  skill_listing: string;
  /** In its place in a `routing_only` trial, where the benchmark has `sibling_skills`. */
  routing_listing?: string;
  /** What follows that: the connected servers. Empty with none. */
  connector_listing: string;
  /** Call it once a trial: each has its own place in the mocks' sequences. */
  forTrial(options?: TrialOptions): TrialTools;
  /** Replaces variables' values with their names, for any other text that is sent or stored. */
  redact(text: string): string;
  close(): Promise<void>;
}
