'use client';

import { KeyRound, Trash2, UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { ShownOnce } from '@/app/(dashboard)/settings/shown-once';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';
import { useAccess } from '@/components/viewer/access';
import { Time } from '@/components/viewer/time';
import { OWNER } from '@/core/access/person';
import { isLocalUrl } from '@/core/loopback';
import type { IssuedLink } from '@/services/people/account-links';
import type { ListedPerson } from '@/services/people/list-people';
import { invitePerson, makeResetLink, removeAccount, saveRoles } from './actions';
import { newRow, RightsFields, readTeams } from './rights-fields';

function linkOutcome({ url, email, expires_at }: IssuedLink): ReactNode {
  return (
    <>
      <ShownOnce title={`Send this link to ${email}`} secret={url}>
        It works once, for whoever opens it, until <Time value={expires_at} full />.
      </ShownOnce>
      {isLocalUrl(url) && (
        <p className="text-xs text-muted">
          This address opens only on the server’s own machine. For other people, start the server with SKILLGAUGE_URL
          set to the address that they use.
        </p>
      )}
    </>
  );
}

export function InviteDialog({ teams }: { teams: string[] }): ReactNode {
  const { admin } = useAccess();
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to pass on. Skillgauge sends no mail."
      trigger={<Button icon={<UserPlus />}>Invite</Button>}
      submit="Create the link"
      action={(form) =>
        invitePerson({ email: String(form.get('email')), teams: readTeams(form), admin: form.has('admin') })
      }
      outcome={linkOutcome}
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" placeholder="name@example.com" />
      </Field>
      <RightsFields teams={teams} initial={{ admin: false, teams: [newRow(teams, admin)] }} askAdmin={admin} />
    </FormDialog>
  );
}

interface PersonActionsProps {
  person: ListedPerson;
  teams: string[];
  isViewer: boolean;
}

function describeChange({ id }: ListedPerson, isViewer: boolean): string {
  if (id === OWNER.id) return 'The owner is always a server admin, and may do everything in every team.';
  return isViewer
    ? 'If you lower your own role, you may need another admin to raise it again. Any API key of your making that can do more than you is revoked.'
    : 'A change takes effect at once. Any API key of their making that can then do more than they can is revoked.';
}

function RolesDialog({ person, teams, isViewer }: PersonActionsProps): ReactNode {
  const askAdmin = useAccess().admin && person.id !== OWNER.id;
  function save(form: FormData): Promise<ActionResult<unknown>> {
    // Of two entries for a team the later one counts, so only the teams that were taken off the form are left.
    const leaving = person.teams.map(({ team }) => ({ team, role: null }));
    return saveRoles(person.id, {
      teams: [...leaving, ...readTeams(form)],
      admin: askAdmin ? form.has('admin') : undefined,
    });
  }
  return (
    <FormDialog
      title={`Roles of ${person.name}`}
      description={describeChange(person, isViewer)}
      trigger={
        <Button size="sm" aria-label={`Change the roles of ${person.name}`}>
          Roles
        </Button>
      }
      submit="Save roles"
      action={save}
    >
      {(person.admin_from_groups || person.teams.some(({ from_groups }) => from_groups)) && (
        <Notice>
          What their groups give them returns at their next sign-in, so to take it away, also change their groups at
          your identity provider. A role that you add here stays when they leave a group.
        </Notice>
      )}
      <RightsFields teams={teams} initial={person} askAdmin={askAdmin} />
    </FormDialog>
  );
}

export function PersonActions(props: PersonActionsProps): ReactNode {
  const { id, name, email, manageable, takes_password } = props.person;
  const offered = manageable && !props.isViewer;
  const iconButton = (label: string, icon: ReactNode): ReactNode => (
    <Button variant="ghost" size="icon" aria-label={label} title={label}>
      {icon}
    </Button>
  );
  return (
    <span className="-my-1 flex items-center gap-0.5">
      <RolesDialog {...props} />
      {offered && takes_password && email !== null && (
        <FormDialog
          title={`Reset the password of ${name}`}
          description="You get a link to pass on, with which they choose a new one. The old one works until then."
          trigger={iconButton(`Reset the password of ${name}`, <KeyRound />)}
          submit="Create the link"
          action={() => makeResetLink(id)}
          outcome={linkOutcome}
        />
      )}
      {offered && (
        <FormDialog
          title={`Remove the account of ${name}?`}
          description="They are signed out at once, and need an invitation to come back. Their personal keys are revoked, and so are the other keys that they made, except ingest keys. What they did stays on record."
          trigger={iconButton(`Remove the account of ${name}`, <Trash2 />)}
          submit="Remove account"
          danger
          action={() => removeAccount(id)}
        />
      )}
    </span>
  );
}
