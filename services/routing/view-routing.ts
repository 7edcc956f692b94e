import { listTools } from '@/adapters/tools/list-tools';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { profilesOf } from '@/core/routing/profile';
import { createRouter } from '@/core/routing/router';
import type { Method, Routing } from '@/core/routing/routing';
import type { RoutingCheckRow } from '@/db/schema/routing-checks';
import { benchmarkScope, listingHash, readSubject, type Scope, toolCandidate } from './benchmark-scope';
import { findCheck } from './check-rows';
import { libraryScope } from './library-scope';
import { benchmarkFile } from './queue-check';

/** A benchmark by its id, or a team's whole library. */
export type Target = { benchmark: string } | { team: string };

export interface ViewedScope extends Scope {
  answers?: Map<string, string | null>;
  check?: RoutingCheckRow | null;
  /** It has connectors, whose tools only a check can list. */
  connected?: boolean;
}

/** For readers, so it starts no program and calls no model: those parts come from the last check. */
export async function viewScope(actor: Actor, target: Target): Promise<ViewedScope> {
  if ('team' in target) return libraryScope(actor, target.team);
  const { file, team } = await benchmarkFile(actor, target.benchmark);
  const [subject, check] = await Promise.all([readSubject(actor, team, file), findCheck(target.benchmark)]);
  const { tools, skipped } = await listTools(subject.benchmark, subject.folder, false);
  const connected = skipped.length > 0;
  const scope = await benchmarkScope(
    actor,
    team,
    subject,
    connected && check?.checked_at ? check.tools : tools.map(toolCandidate),
  );
  const answers = new Map(check?.answered_for === listingHash(subject, scope) ? check.answers : []);
  return { ...scope, answers, check, connected };
}

export async function tryPrompt(actor: Actor, target: Target, text: string, method: Method): Promise<Routing> {
  if (text.trim() === '') throw new SkillgaugeError('invalid', 'Type a prompt first.');
  return createRouter(profilesOf((await viewScope(actor, target)).candidates), method)(text);
}
