import { batchesOf } from '@/core/batches';
import { groupBy } from '@/core/group-by';
import { checkoutIn, folderNamed, projectOfFolder } from '@/core/importers/logs/checkout';
import { pg } from '@/db/client';
import { readRecords } from '@/services/captures/query/read-records';
import { labelStored } from '@/services/captures/store/label-stored';

/** A session names its folder early, in its environment or in the first files that it opens. */
const CALLS_READ = 20;
const CHARACTERS_READ = 200_000;
const BATCH = 1000;

type Logged = { id: string; session: string; project: string };

/** Undefined unless the session's first project was the name of a folder that its content shows. */
async function repositoryOf(calls: Logged[]): Promise<string | undefined> {
  const texts: string[] = [];
  for await (const [, record] of readRecords(calls.slice(0, CALLS_READ).map(({ id }) => id))) {
    if (checkoutIn(record)) return undefined;
    texts.push(JSON.stringify([record.tool_calls, record.request]).slice(0, CHARACTERS_READ));
  }
  const folder = folderNamed(calls[0]?.project ?? '', texts);
  return folder && projectOfFolder(folder);
}

/**
 * A logged call that was stored without its `checkout` has the name of its own working folder for a project, which may
 * be a worktree or a subfolder. This gives all such calls of a session the repository in which the session began.
 */
export async function correctProjects(team: string, sessions: string[]): Promise<void> {
  const rows = await pg()<Logged[]>`
    select id, session, project from captures
    where session = any(${sessions}::text[]) and team = ${team} and project is not null
      and origin in ('claude-code', 'codex', 'opencode')
    order by timestamp`;
  for (const calls of groupBy(rows, ({ session }) => session).values()) {
    const project = await repositoryOf(calls);
    if (!project) continue;
    const changes = calls
      .filter((call) => call.project !== project)
      .map((call) => ({ id: call.id, user: null, project, guesses: [call.project] }));
    for (const batch of batchesOf(changes, BATCH)) await labelStored(team, batch);
  }
}
