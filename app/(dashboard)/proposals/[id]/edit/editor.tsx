'use client';

import { type ReactNode, useState } from 'react';
import { priceAgain, testEdited } from '@/app/(dashboard)/proposals/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { InlineCode } from '@/components/text/code-block';
import { Button, ButtonLink } from '@/components/ui/button';
import { Field, onFields, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useAction } from '@/components/ui/use-action';
import { plural } from '@/core/format/number';
import { proposalHref } from '@/core/links';
import type { Draft } from '@/services/proposals/revise-proposal';

export function Editor({ id, draft: given }: { id: string; draft: Draft }): ReactNode {
  // A refresh may bring a newer draft, but the text still stands on the version that it began with.
  const [draft] = useState(given);
  const [text, setText] = useState(draft.text);
  const { run, busy, error } = useAction((cap?: number) => testEdited(id, text, draft.base_version, cap));

  return (
    <form onSubmit={onFields((form) => run(readCap(form)))} className="flex flex-col gap-4">
      {!draft.applied && (
        <Notice tone="warn">The proposal has no edit that fits, so this is v{draft.base_version} as it stands.</Notice>
      )}
      {draft.conflicts > 0 && (
        <Notice tone="warn" title={`${plural(draft.conflicts, 'conflict')} with v${draft.base_version}`}>
          Each lies between <InlineCode>{'<<<<<<<'}</InlineCode> and <InlineCode>{'>>>>>>>'}</InlineCode>. Keep the text
          that you want, and delete the three markers.
        </Notice>
      )}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <Field label="SKILL.md">
          <Textarea
            className="h-[60dvh] font-mono text-xs/5"
            spellCheck={false}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <div className="flex flex-col gap-3 xl:pt-6">
          <EstimateAndCap estimate={() => priceAgain(id, false)} />
          {error && <Notice tone="bad">{error}</Notice>}
          <div className="flex justify-end gap-2">
            <ButtonLink href={proposalHref(id)}>Cancel</ButtonLink>
            <Button type="submit" variant="primary" busy={busy}>
              Test this text
            </Button>
          </div>
        </div>
      </div>
    </form>
  );
}
