'use client';

import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { KEY_COLUMNS, RevokeKey } from '@/app/(dashboard)/settings/keys/key-table';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Tabs } from '@/components/ui/tabs';
import type { ApiKey } from '@/core/access/api-key';
import { KEY_LAPSE_DAYS, sendLogsCommands } from '@/core/access/personal-key';
import { addPersonalKey, deletePersonalKey } from './actions';

interface PersonalKeyProps {
  /** Those that the person may add captures to, with their home team first. */
  teams: string[];
  /** The address at which their machine reaches this server. */
  server: string;
}

function Commands({ apiKey, server }: { apiKey: ApiKey & { key: string }; server: string }): ReactNode {
  const { posix, powershell } = sendLogsCommands(apiKey.key, server);
  return (
    <>
      <Notice tone="warn" title="Copy the command now">
        It holds your key, which cannot be shown again. Keep it to run after a restart.
      </Notice>
      <Tabs
        label="Shell"
        tabs={[
          { value: 'posix', label: 'macOS and Linux', content: <CodeBlock code={posix} /> },
          { value: 'powershell', label: 'PowerShell', content: <CodeBlock code={powershell} /> },
          { value: 'key', label: 'Key only', content: <CodeBlock code={apiKey.key} /> },
        ]}
      />
      <p className="text-muted wrap-anywhere">
        Run it on the machine where your agents work, with <InlineCode>skillgauge</InlineCode> installed. While it runs,
        their logs go to <strong className="font-medium text-ink">{apiKey.team}</strong> as{' '}
        <strong className="font-medium text-ink">{apiKey.user}</strong>.
      </p>
    </>
  );
}

export function PersonalKeyDialog({ teams, server }: PersonalKeyProps): ReactNode {
  return (
    <FormDialog
      title="Send your agents’ logs"
      description="You get one command that sends your Claude Code, Codex, Gemini CLI and opencode logs, past and new, from every project on that machine. Recognisable secrets are masked first, and the team can read the rest."
      trigger={<Button icon={<Plus />}>Create a personal key</Button>}
      submit="Create key"
      action={(form) => addPersonalKey(String(form.get('team')), String(form.get('name')).trim())}
      outcome={(apiKey) => <Commands apiKey={apiKey} server={server} />}
    >
      <Field label="Team">
        <Select name="team" options={teams} defaultValue={teams[0]} />
      </Field>
      <Field label="Machine" hint="Optional. It helps to know later which key to revoke.">
        <Input name="name" autoComplete="off" maxLength={200} placeholder="Work laptop" />
      </Field>
    </FormDialog>
  );
}

const COLUMNS: Column<ApiKey>[] = [
  ...KEY_COLUMNS.filter(({ id }) => id !== 'created'),
  controlColumn('Actions', (key) => <RevokeKey apiKey={key} revoke={deletePersonalKey} />),
];

export function PersonalKeys({
  keys,
  lapse,
  ...dialog
}: PersonalKeyProps & { keys: ApiKey[]; lapse: boolean }): ReactNode {
  const mayCreate = dialog.teams.length > 0;
  const about = [
    'A personal key sends your agents’ logs to your team, labelled as yours. It ends when you leave that team.',
    lapse && `It pauses if you do not sign in for ${KEY_LAPSE_DAYS} days.`,
  ];
  return (
    <Card
      title="Personal keys"
      description={about.filter(Boolean).join(' ')}
      actions={mayCreate && <PersonalKeyDialog {...dialog} />}
      flush
    >
      {keys.length > 0 ? (
        <DataTable label="Personal keys" columns={COLUMNS} rows={keys.map((key) => ({ ...key, user: null }))} />
      ) : (
        <p className="px-4 py-3 text-muted">
          {mayCreate ? 'You have none yet.' : 'To make one, ask an admin of your team to make you a member.'}
        </p>
      )}
    </Card>
  );
}
