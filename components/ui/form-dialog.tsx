'use client';

import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Dialog, DialogActions } from './dialog';
import { onFields } from './input';
import { Notice } from './notice';
import { type ActionResult, useAction } from './use-action';

interface FormProps<Value> {
  /** The label of the button that sends the form. */
  submit: string;
  danger?: boolean;
  /** The form cannot be sent, and says why. */
  disabled?: boolean;
  action: (form: FormData) => Promise<ActionResult<Value>>;
  onDone?: (value: Value) => void;
  /** Shown in place of the form once the action has succeeded. Without it, the dialog closes. */
  outcome?: (value: Value) => ReactNode;
  children?: ReactNode;
}

/** The fields and buttons of a dialog, with the refusal of its action if there is one. */
export function DialogForm<Value>({
  submit,
  danger,
  disabled,
  action,
  onDone,
  outcome,
  children,
}: FormProps<Value>): ReactNode {
  const [done, setDone] = useState<{ value: Value }>();
  const { run, busy, error } = useAction(action, (value) => {
    setDone({ value });
    onDone?.(value);
  });

  if (done && outcome) {
    return (
      <>
        {outcome(done.value)}
        <DialogActions close="Done" />
      </>
    );
  }
  return (
    <form onSubmit={onFields(run)} className="flex flex-col gap-3">
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      <DialogActions>
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={busy} disabled={disabled}>
          {submit}
        </Button>
      </DialogActions>
    </form>
  );
}

type FormDialogProps<Value> = FormProps<Value> & { title: string; description?: ReactNode; trigger: ReactNode };

/** A button that asks for some fields, or just for confirmation, and then runs a server action. */
export function FormDialog<Value>({ title, description, trigger, onDone, ...form }: FormDialogProps<Value>): ReactNode {
  const [open, setOpen] = useState(false);
  function finish(value: Value): void {
    if (!form.outcome) setOpen(false);
    onDone?.(value);
  }
  return (
    <Dialog title={title} description={description} trigger={trigger} open={open} onOpenChange={setOpen}>
      <DialogForm {...form} onDone={finish} />
    </Dialog>
  );
}
