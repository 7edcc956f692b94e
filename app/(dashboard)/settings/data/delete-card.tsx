'use client';

import { type ReactNode, type SubmitEvent, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Review } from '@/components/ui/review';
import type { Deletion, DeletionKind, DeletionRequest } from '@/core/erasure/deletion';
import { describeDeletion } from '@/core/erasure/wording';
import { deleteData } from './actions';

const BACKUPS = 'Earlier backups keep their copy.';

interface DeletionReviewProps {
  request: DeletionRequest;
  onDone: (deletion: Deletion) => void;
}

export function DeletionReview({ request, onDone }: DeletionReviewProps): ReactNode {
  return (
    <Review
      act={(confirm) => deleteData({ ...request, confirm })}
      describe={(deletion) => [...describeDeletion(deletion), BACKUPS]}
      submit="Delete for good"
      onDone={onDone}
    />
  );
}

const KINDS: Record<DeletionKind, { label: string; field: string }> = {
  user: { label: 'All of a user’s captures', field: 'User label' },
  session: { label: 'A session', field: 'Session id' },
  capture: { label: 'One capture', field: 'Capture id' },
};

const KIND_OPTIONS = Object.entries(KINDS).map(([value, { label }]) => ({ value, label }));

export function DeleteCard({ teams }: { teams: string[] }): ReactNode {
  const [kind, setKind] = useState<DeletionKind>('user');
  const [target, setTarget] = useState('');
  const [team, setTeam] = useState('');
  const [open, setOpen] = useState(false);
  const [done, setDone] = useState<Deletion>();

  function review(event: SubmitEvent): void {
    event.preventDefault();
    setDone(undefined);
    setOpen(true);
  }
  function finish(deletion: Deletion): void {
    setOpen(false);
    setTarget('');
    setDone(deletion);
  }

  return (
    <Card
      title="Delete for good"
      description="Removes the captures, their cost and every copy of their content. You see a count before anything goes."
    >
      <div className="flex flex-col gap-3">
        <form onSubmit={review} className="grid items-end gap-3 md:grid-cols-[14rem_minmax(0,1fr)_11rem_auto]">
          <Field label="What to delete">
            <Select
              options={KIND_OPTIONS}
              value={kind}
              onChange={(event) => setKind(event.target.value as DeletionKind)}
            />
          </Field>
          <Field label={KINDS[kind].field}>
            <Input required autoComplete="off" value={target} onChange={(event) => setTarget(event.target.value)} />
          </Field>
          <Field label="Team">
            <Select
              options={teams}
              placeholder="All your teams"
              value={team}
              onChange={(event) => setTeam(event.target.value)}
            />
          </Field>
          <Button type="submit">Review</Button>
        </form>
        {done && <Notice tone="good">{describeDeletion(done).join(' ')}</Notice>}
      </div>
      <Dialog
        title={`Delete ${kind === 'user' ? 'the captures of' : `the ${kind}`} “${target.trim()}”?`}
        open={open}
        onOpenChange={setOpen}
      >
        <DeletionReview request={{ kind, target: target.trim(), team }} onDone={finish} />
      </Dialog>
    </Card>
  );
}
