import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { findMisroutes, type Listed, type Misroute } from '@/core/check/misroutes';
import { groupBy } from '@/core/group-by';
import { checkRouting } from '@/core/routing/check-routing';
import { type LibraryProbe, probesOf } from '@/core/routing/expected-route';
import type { Candidate, Pair } from '@/core/routing/routing';
import type { SkillSnapshot } from '@/core/skills/skill';
import type { Change } from './read-change';
import type { FoundSkill, Repository } from './read-repository';

/** Each call lists every skill, so only a few prompts of each skill, or pair of skills, are put to the model. */
export const MOST_ASKED = 3;

export interface RoutingPrediction {
  /** Every sibling, each name once. */
  skills: SkillSnapshot[];
  /** The earlier listing of each skill that is reworded, or null for a new one. */
  changed: ReadonlyMap<string, Listed | null>;
  misroutes: Array<Misroute & { source: BenchmarkFile }>;
  /** Some `routing_only` prompts of each other skill. A description can draw them away without sharing a word. */
  samples: Array<Pick<Misroute, 'text' | 'expected'> & { source: BenchmarkFile }>;
  /** Pairs of descriptions that read alike, of which the change wrote at least one. */
  alike: Array<Pick<Pair, 'a' | 'b' | 'similarity'>>;
}

type ReadSkill = FoundSkill & { snapshot: SkillSnapshot };

function isListedAlike(a: Listed | null | undefined, b: Listed): boolean {
  return a?.name === b.name && a.description === b.description;
}

/** Routes every benchmark's prompts among all the repository's skills, offline. Without a change, every skill is new. */
export function predictRouting(repository: Repository, change: Change | null): RoutingPrediction {
  const readable = repository.skills.filter((skill): skill is ReadSkill => skill.snapshot !== null);
  const earlierOf = ({ path, snapshot }: ReadSkill): SkillSnapshot | null =>
    change && (change.earlierSkills.has(path) ? (change.earlierSkills.get(path)?.snapshot ?? null) : snapshot);

  // Of copies for several agents or plugins, one that was reworded stands for them all.
  const listed = new Map<string, SkillSnapshot>();
  const changed = new Map<string, Listed | null>();
  for (const [name, copies] of groupBy(readable, ({ snapshot }) => snapshot.name)) {
    const reworded = copies.find(({ snapshot }) => !copies.some((copy) => isListedAlike(earlierOf(copy), snapshot)));
    listed.set(name, ((reworded ?? copies[0]) as ReadSkill).snapshot);
    if (!reworded) continue;
    const earlier = [reworded, ...copies].map(earlierOf).find(Boolean);
    changed.set(name, earlier ? { name: earlier.name, description: earlier.description } : null);
  }
  const skills = [...listed.values()];
  if (changed.size === 0) return { skills, changed, misroutes: [], samples: [], alike: [] };

  const candidates = new Map(
    skills.map(({ name, description }): [string, Candidate] => [
      name,
      { name, description, kind: 'skill', examples: [] },
    ]),
  );
  const byPath = new Map(readable.map(({ path, snapshot }) => [path, snapshot]));
  const ownNames = skills.map(({ name }): [string, string] => [name, name]);
  const probes = groupBy(
    repository.benchmarks.flatMap(({ source, skills: paths }) => {
      if (source === null) return [];
      const known = new Map(ownNames);
      const examples: LibraryProbe[] = [];
      for (const [index, { snapshot }] of source.skills.entries()) {
        const candidate = candidates.get(byPath.get(paths[index] ?? '')?.name ?? '');
        known.delete(snapshot.name);
        if (candidate?.description !== snapshot.description) continue;
        known.set(snapshot.name, candidate.name);
        for (const text of source.benchmark.skills[index]?.examples ?? []) {
          candidate.examples.push(text);
          examples.push({ text, expected: candidate.name, is_stated: true });
        }
      }
      const own = source.skills.map(({ snapshot }) => snapshot);
      return [...examples, ...probesOf(source.benchmark, own, known)].flatMap((probe) =>
        probe.expected === null ? [] : { ...probe, source },
      );
    }),
    ({ text }) => text,
  );
  // A prompt that two skills' benchmarks share, such as "Help me", belongs to neither.
  const owned = [...probes.values()].flatMap((same) =>
    same.every(({ expected }) => expected === same[0]?.expected)
      ? (same.find((one) => one.is_stated) ?? same[0] ?? [])
      : [],
  );
  const sources = new Map(owned.map(({ text, source }) => [text, source]));

  const selected = new Set(readable.flatMap((skill) => (skill.selected ? skill.snapshot.name : [])));
  const all = [...candidates.values()];
  const misroutes = findMisroutes(all, owned, changed)
    .filter(({ expected, rival }) => selected.has(expected) || selected.has(rival))
    .map((misroute) => ({ ...misroute, source: sources.get(misroute.text) as BenchmarkFile }));
  const atRisk = new Set(misroutes.map(({ text }) => text));
  const isAnySelected = [...changed.keys()].some((name) => selected.has(name));
  const others = owned.flatMap(({ text, expected, source }) => {
    if (expected === null || changed.has(expected) || atRisk.has(text)) return [];
    const isTest = source.benchmark.prompts.some((prompt) => prompt.routing_only && prompt.text === text);
    return isTest && (isAnySelected || selected.has(expected)) ? { text, expected, source } : [];
  });
  const samples = [...groupBy(others, ({ expected }) => expected).values()].flatMap((own) => own.slice(0, MOST_ASKED));
  const alike = checkRouting(all, [])
    .pairs.filter(({ a, b, conflict }) => conflict && [a, b].some((name) => changed.has(name) && selected.has(name)))
    .map(({ a, b, similarity }) => ({ a, b, similarity }));
  return { skills, changed, misroutes, samples, alike };
}
