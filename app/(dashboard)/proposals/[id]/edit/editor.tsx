'use client';

import { type ReactNode, useState } from 'react';
import { testEdited } from '@/app/(dashboard)/proposals/actions';
import { Button, ButtonLink } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useAction } from '@/components/ui/use-action';
import { proposalHref } from '@/core/format/links';
import type { Draft } from '@/services/proposals/revise-proposal';

export function Editor({ id, draft }: { id: string; draft: Draft }): ReactNode {
  const [text, setText] = useState(draft.text);
  const { run, busy, error } = useAction(() => testEdited(id, text, draft.base_version));
  return (
    <>
      {!draft.applied && (
        <Notice tone="warn">
          The proposal's edits do not fit v{draft.base_version}, so this is the skill as it stands.
        </Notice>
      )}
      <Field label="SKILL.md">
        <Textarea
          className="h-[60dvh] font-mono text-xs/5"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="flex justify-end gap-2">
        <ButtonLink href={proposalHref(id)}>Cancel</ButtonLink>
        <Button variant="primary" busy={busy} onClick={() => run()}>
          Test this text
        </Button>
      </div>
    </>
  );
}
