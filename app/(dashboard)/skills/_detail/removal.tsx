import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { setRemoved } from '@/app/(dashboard)/skills/actions';
import { ActionButton } from '@/components/ui/action-button';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Notice } from '@/components/ui/notice';
import type { Actor } from '@/core/access/actor';
import type { SkillSummary } from '@/core/skills/views';
import { may } from '@/services/authorize';
import { fileOf } from '@/services/skills/place-skill';
import { RestoreVersionButton } from './restore-version-button';

interface RemovalProps {
  actor: Actor;
  skill: SkillSummary;
}

export function RemoveButton({ actor, skill: { name, team, removed } }: RemovalProps): ReactNode {
  if (removed || !may(actor, 'change', team)) return null;
  return (
    <FormDialog
      title={`Remove ${name} from the library?`}
      description="It leaves the list of skills and Routing. Its versions, runs and proposals are kept, no file is deleted, and you can put it back."
      trigger={<Button icon={<Trash2 />}>Remove</Button>}
      submit="Remove from the library"
      danger
      action={setRemoved.bind(null, name, team, true)}
    />
  );
}

/** Renders nothing for a skill that is in the library and whose file is where it was. */
export async function RemovalNotice({ actor, skill }: RemovalProps): Promise<ReactNode> {
  const { name, team, path, removed, version } = skill;
  if (removed) {
    const putBack = may(actor, 'change', team) && (
      <ActionButton action={setRemoved.bind(null, name, team, false)}>Put it back</ActionButton>
    );
    return (
      <Notice title="This skill was removed from the library" action={putBack}>
        Its versions are kept for the runs that used them.
      </Notice>
    );
  }
  const file = await fileOf(actor, skill);
  if (!path || (file.name && !file.gone)) return null;
  if (file.name) {
    return (
      <Notice tone="warn" title={`This skill was renamed to ${file.name}`}>
        Routing leaves it out. Remove it from the library if you no longer need it.
      </Notice>
    );
  }
  const restore = may(actor, 'change', team) && <RestoreVersionButton name={name} team={team} version={version} />;
  return (
    <Notice tone="warn" title={`${path} is ${file.gone ? 'gone' : 'empty or cannot be read'}`} action={restore}>
      {file.gone && 'Routing leaves it out. '}Restore a version to write it again, or remove the skill from the library.
    </Notice>
  );
}
