import { LOCAL_ACTOR } from '@/core/access/actor';
import { listKeys } from '@/services/access/keys';
import { exportCaptures } from '@/services/captures/export-captures';
import { getCapture } from '@/services/captures/get-capture';
import { listCaptures } from '@/services/captures/list-captures';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { getCosts } from '@/services/costs/get-costs';
import { getLoop, listLoops } from '@/services/loops/get-loop';
import { getProposal } from '@/services/proposals/get-proposal';
import { listProposals } from '@/services/proposals/list-proposals';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { getSkill } from '@/services/skills/get-skill';
import { getSkillVersion } from '@/services/skills/get-version';
import type { Asked } from './mock-provider';
import { calling, type Said } from './scripted-reply';

/** The scripted agent and proposer behind the released backup's runs. The agent also looks for an optional file. */
export function greeter({ body, prompt, results: [skill, optional] }: Asked): Said {
  if (JSON.stringify(body.tools ?? []).includes('propose_edits')) {
    const edits = [{ find: 'Greet in English.', replace: 'Greet in the language asked for.' }];
    return calling('propose_edits', { rationale: 'A scripted edit.', edits });
  }
  if (skill === undefined) return calling('read_skill', { name: 'greeter' });
  if (optional === undefined && prompt.includes('warmly'))
    return calling('read_skill', { name: 'greeter', file: 'a.md' });
  return skill.includes('language asked for') && prompt.includes('French') ? 'Bonjour.' : 'Hello.';
}

/** What users can read of the released backup's data, as JSON. The release gave its own answer to this very function. */
export async function readEverything(): Promise<object> {
  const actor = LOCAL_ACTOR;
  const each = <Result>(items: { id: string }[], get: (as: typeof actor, id: string) => Promise<Result>) =>
    Promise.all(items.map(({ id }) => get(actor, id)));
  const exported = [];
  for await (const record of exportCaptures(actor, {})) exported.push(record);
  const skill = await getSkill(actor, 'greeter');
  const captures = await each((await listCaptures(actor, { limit: 500 })).items, getCapture);
  const everything = {
    exported,
    // The split of a context is an estimate that is made anew on reading.
    captures: captures.map(({ context: _context, record: _record, ...capture }) => capture),
    costs: await getCosts(actor, {}),
    keys: await listKeys(actor),
    skill,
    versions: (await each(skill.versions, getSkillVersion)).map(({ files, ...version }) => ({
      ...version,
      files: files.map(({ path, content }) => [path, Buffer.from(content).toString()]),
    })),
    runs: await each((await listRuns(actor)).items, getRunWithTrials),
    comparison: await compareRuns(actor, { baseline: 'first', candidate: 'second' }),
    proposals: await each((await listProposals(actor)).items, getProposal),
    loops: await each(await listLoops(actor), getLoop),
  };
  return JSON.parse(JSON.stringify(everything));
}
