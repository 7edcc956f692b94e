'use client';

import { Layers, MessageSquarePlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { annotate } from '@/app/(dashboard)/captures/actions';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Textarea } from '@/components/ui/input';
import { Time } from '@/components/viewer/time';
import type { CaptureDetail } from '@/core/capture/views';
import { AddToBenchmark } from './add-to-benchmark';

/** What a person can do with a capture, and the notes that people have left on it. */
export function CaptureActions({ capture: { id, record, cause, annotations } }: { capture: CaptureDetail }): ReactNode {
  const [notes, setNotes] = useState(annotations);
  return (
    <>
      <div className="mt-2 flex flex-wrap gap-2 border-t pt-3 pb-1">
        {record && <AddToBenchmark id={id} />}
        <FormDialog
          title="Add a note"
          description="It is shown on this capture to everyone who can read it."
          submit="Save the note"
          action={(form) => annotate(id, String(form.get('note')))}
          onDone={(note) => setNotes([...notes, note])}
          trigger={
            <Button size="sm">
              <MessageSquarePlus />
              Add a note
            </Button>
          }
        >
          <Field label="Note">
            <Textarea name="note" required rows={4} maxLength={4000} />
          </Field>
        </FormDialog>
        {cause && (
          <ButtonLink size="sm" href={capturesHref({ cause })}>
            <Layers />
            Same cause
          </ButtonLink>
        )}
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
