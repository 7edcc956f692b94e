'use client';

import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { TeamInput } from '@/components/filters/team-input';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { useAccess } from '@/components/viewer/access';
import { TEAM_ROLES, type TeamRole } from '@/core/access/actor';
import type { Membership, Rights } from '@/core/access/person';

export function readTeams(form: FormData): Membership[] {
  const roles = form.getAll('role');
  const rows = form
    .getAll('team')
    .map((team, index) => ({ team: String(team).trim(), role: roles[index] as TeamRole }));
  return rows.filter(({ team }) => team !== '');
}

/** A server admin types the team, and a text that is there already would hide the browser's suggestions. */
export function newRow([first = '']: string[], admin: boolean): Membership {
  return { team: admin ? '' : first, role: 'member' };
}

interface RightsFieldsProps {
  teams: string[];
  initial: Rights;
  /** Whether to offer the choice of a server admin. */
  askAdmin: boolean;
}

export function RightsFields({ teams, initial, askAdmin }: RightsFieldsProps): ReactNode {
  const { admin } = useAccess();
  const [rows, setRows] = useState(initial.teams);
  const unused = teams.filter((team) => !rows.some((row) => row.team === team));
  const edit = (index: number, change: Partial<Membership>): void =>
    setRows(rows.map((row, at) => (at === index ? { ...row, ...change } : row)));
  return (
    <>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="mb-1 text-xs font-medium">Teams</legend>
        {rows.map(({ team, role }, index) => (
          <div key={index} className="flex items-center gap-2">
            <TeamInput
              name="team"
              aria-label="Team"
              teams={team ? [team, ...unused] : unused}
              value={team}
              placeholder="Choose or name a team"
              onChange={(event) => edit(index, { team: event.target.value })}
              className="flex-1"
            />
            <Select
              name="role"
              aria-label="Role"
              options={TEAM_ROLES}
              value={role}
              onChange={(event) => edit(index, { role: event.target.value as TeamRole })}
              className="w-26 shrink-0"
            />
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove from ${team}`}
              onClick={() => setRows(rows.toSpliced(index, 1))}
            >
              <X />
            </Button>
          </div>
        ))}
        {(admin || unused.length > 0) && (
          <Button
            size="sm"
            className="self-start"
            onClick={() => setRows([...rows, newRow(unused, admin)])}
            icon={<Plus />}
          >
            Add a team
          </Button>
        )}
        <p className="text-xs text-muted">
          A viewer reads. A member also imports, runs and approves. An admin also manages the team’s people, keys and
          data. {admin && 'A new name creates the team.'}
        </p>
      </fieldset>
      {askAdmin && (
        <label className="flex items-start gap-2">
          <input
            type="checkbox"
            name="admin"
            defaultChecked={initial.admin}
            className="mt-0.75 size-3.5 shrink-0 accent-accent"
          />
          <span>
            Server admin
            <span className="block text-xs text-muted">Sees and may do everything, in every team.</span>
          </span>
        </label>
      )}
    </>
  );
}
