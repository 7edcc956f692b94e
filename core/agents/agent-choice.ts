import { z } from 'zod';
import { CLIENT_NAMES } from '@/core/clients/profiles';
import type { DialectName } from '@/core/records/capture';
import { excerpt } from '@/core/text';

export const BUILTIN = 'builtin';
export const AGENT_NAMES = [BUILTIN, ...CLIENT_NAMES] as const;

export const agentChoiceSchema = z.union([
  z.enum(AGENT_NAMES),
  z.strictObject({
    command: z.array(z.string()).min(1).describe('A program and its arguments. It gets the prompt on standard input'),
  }),
]);

export type AgentChoice = z.infer<typeof agentChoiceSchema>;

/** Whether a benchmark runs on the built-in agent, as it does if it names none. */
export function isBuiltin({ agent = BUILTIN }: { agent?: AgentChoice }): boolean {
  return agent === BUILTIN;
}

export function agentLabel(agent: AgentChoice = BUILTIN): string {
  return typeof agent === 'string' ? agent : excerpt(agent.command.join(' '), 60);
}

/** What decides whether a client can use a model. */
export interface ModelFit {
  /** What its provider is set up to speak. */
  dialect: DialectName;
  /** It is served by another host than a vendor's own, which may speak other dialects too. */
  is_custom: boolean;
}

const vendorOf = (dialect: DialectName): string => dialect.split('-', 1)[0] ?? '';

/** The dialect in which a client that speaks `dialects` would call a provider; undefined if they share no vendor. */
export function sharedDialect(dialects: readonly DialectName[], provider: DialectName): DialectName | undefined {
  return (
    dialects.find((dialect) => dialect === provider) ??
    dialects.find((dialect) => vendorOf(dialect) === vendorOf(provider))
  );
}

/** The models that a client runs: those of a vendor whose API it speaks, else those behind a host that might. */
export function modelsFor(dialects: readonly DialectName[], models: ReadonlyMap<string, ModelFit>): string[] {
  const names = [...models.keys()];
  const native = names.filter((name) => sharedDialect(dialects, (models.get(name) as ModelFit).dialect));
  return native.length > 0 ? native : names.filter((name) => models.get(name)?.is_custom);
}
