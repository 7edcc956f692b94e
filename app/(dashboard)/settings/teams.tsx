'use client';

import { type ReactNode, useState } from 'react';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/switch';
import { useAction } from '@/components/ui/use-action';
import type { Team } from '@/services/teams/list-teams';
import { keepContent } from './actions';

type TeamRow = Team & { editable: boolean };

function TeamSetting({ team }: { team: TeamRow }): ReactNode {
  const [wanted, setWanted] = useState(false);
  const { run, busy, error } = useAction((next: boolean) => keepContent(team.name, !next));
  const usageOnly = busy ? wanted : !team.keep_content;
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate">{team.name}</p>
        {error && (
          <p role="alert" className="text-bad">
            {error}
          </p>
        )}
      </div>
      <span className={usageOnly ? 'font-medium' : 'text-muted'}>Keep usage only</span>
      <Switch
        aria-label={`Keep usage only for ${team.name}`}
        checked={usageOnly}
        disabled={!team.editable}
        title={team.editable ? undefined : 'Only an admin of this team can change it'}
        onCheckedChange={(next) => {
          setWanted(next);
          run(next);
        }}
      />
    </li>
  );
}

export function Teams({ teams }: { teams: TeamRow[] }): ReactNode {
  return (
    <Card
      title="Teams"
      description="With usage only, new captures keep their tokens, cost and score, but no prompts, replies or tool results."
      flush
    >
      {teams.length === 0 && <p className="px-4 py-3 text-muted">A team appears with its first capture or key.</p>}
      <ul className="divide-y">
        {teams.map((team) => (
          <TeamSetting key={team.name} team={team} />
        ))}
      </ul>
    </Card>
  );
}
