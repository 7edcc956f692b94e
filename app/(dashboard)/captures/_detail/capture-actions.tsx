'use client';

import { Layers, MessageSquarePlus, MessagesSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { annotate } from '@/app/(dashboard)/captures/actions';
import { DeleteCapture } from '@/app/(dashboard)/captures/delete-capture';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { CaptureFixButton } from '@/app/(dashboard)/proposals/suggest-fix-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import { useMayChange } from '@/components/viewer/access';
import { Time } from '@/components/viewer/time';
import type { CaptureDetail } from '@/core/captures/views';
import { sessionHref } from '@/core/links';
import { isWhole } from '@/core/records/record';
import { AddToBenchmark } from './add-to-benchmark';
import { CopyCurl } from './copy-curl';

/** What a person can do with a capture, and the notes that people have left on it. */
export function CaptureActions({ capture }: { capture: CaptureDetail }): ReactNode {
  const { id, team, session, record, cause, annotations, deletable } = capture;
  const mayChange = useMayChange(team);
  const [notes, setNotes] = useState(annotations);
  return (
    <>
      <div className="mt-2 flex flex-wrap gap-1.5 border-t pt-3 pb-1">
        {!(record && isWhole(record)) && (
          <ButtonLink size="sm" href={sessionHref({ session, team, at: id })} icon={<MessagesSquare />}>
            Whole session
          </ButtonLink>
        )}
        {cause && (
          <ButtonLink size="sm" href={capturesHref({ cause })} icon={<Layers />}>
            Same cause
          </ButtonLink>
        )}
        {capture.failure && mayChange && <CaptureFixButton id={id} isTrial={capture.run_id !== null} />}
        {record && <CopyCurl record={record} />}
        {record && mayChange && <AddToBenchmark id={id} />}
        {mayChange && (
          <FormDialog
            title="Add a note"
            description="It is shown on this capture to everyone who can read it."
            submit="Save the note"
            action={(form) => annotate(id, String(form.get('note')))}
            onDone={(note) => setNotes([...notes, note])}
            trigger={
              <Button size="sm" icon={<MessageSquarePlus />}>
                Add a note
              </Button>
            }
          >
            <Field label="Note">
              <Textarea name="note" required rows={4} maxLength={4000} />
            </Field>
          </FormDialog>
        )}
        {deletable && <DeleteCapture team={team} session={session} capture={id} />}
      </div>
      {notes.length > 0 && (
        <ul aria-label="Notes" className="mt-2 mb-1 flex flex-col gap-2">
          {notes.map(({ note, author, created_at }, index) => (
            <li key={index} className="rounded-md bg-subtle px-2.5 py-1.5 wrap-anywhere">
              <p className="whitespace-pre-wrap">{note}</p>
              <p className="text-xs text-muted">
                {author}, <Time value={created_at} />
              </p>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
