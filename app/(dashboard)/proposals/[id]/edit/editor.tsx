'use client';

import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { priceAgain, testEdited } from '@/app/(dashboard)/proposals/actions';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { InlineCode } from '@/components/text/code-block';
import { Button, ButtonLink } from '@/components/ui/button';
import { Input, onFields, Select, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useAction } from '@/components/ui/use-action';
import { plural } from '@/core/format/number';
import { proposalHref } from '@/core/links';
import type { Draft } from '@/services/proposals/revise-proposal';

/** Not imported, since its module would bring Node's own into the browser. */
const SKILL_FILE = 'SKILL.md';

function AddFile({ onAdd }: { onAdd(path: string): void }): ReactNode {
  const [path, setPath] = useState<string | null>(null);
  if (path === null) {
    return (
      <Button icon={<Plus />} onClick={() => setPath('')}>
        New file
      </Button>
    );
  }
  function add(): void {
    if (path?.trim()) onAdd(path.trim().replace(/^\.\//, ''));
    setPath(null);
  }
  return (
    <>
      <Input
        aria-label="Path of the new file"
        placeholder="references/notes.md"
        autoFocus
        spellCheck={false}
        value={path}
        onChange={(event) => setPath(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          // It would otherwise send the form, which costs money.
          event.preventDefault();
          add();
        }}
      />
      <Button onClick={add}>Add</Button>
    </>
  );
}

export function Editor({ id, draft: given }: { id: string; draft: Draft }): ReactNode {
  // A refresh may bring a newer draft, but the texts still stand on the version that they began with.
  const [draft] = useState(given);
  const [texts, setTexts] = useState(() => new Map([[SKILL_FILE, draft.text], ...Object.entries(draft.files)]));
  const [changed, setChanged] = useState(draft.changed);
  const [open, setOpen] = useState(draft.conflicted[0] ?? draft.changed[0] ?? SKILL_FILE);
  const { run, busy, error } = useAction((cap?: number) => {
    const files = Object.fromEntries([...texts].filter(([path]) => path !== SKILL_FILE && changed.includes(path)));
    return testEdited(id, { text: texts.get(SKILL_FILE) ?? '', files, base_version: draft.base_version }, cap);
  });

  function write(path: string, text: string): void {
    setTexts(new Map(texts).set(path, text));
    setChanged([...new Set([...changed, path])]);
  }
  function add(path: string): void {
    if (!texts.has(path)) write(path, '');
    setOpen(path);
  }
  const others = [...texts.keys()].filter((path) => path !== SKILL_FILE).sort();
  const options = [SKILL_FILE, ...others].map((value) => ({
    value,
    label: changed.includes(value) ? `${value} (changed)` : value,
  }));

  return (
    <form onSubmit={onFields((form) => run(readCap(form)))} className="flex flex-col gap-4">
      {!draft.applied && (
        <Notice tone="warn">The proposal has no edit that fits, so this is v{draft.base_version} as it stands.</Notice>
      )}
      {draft.conflicts > 0 && (
        <Notice tone="warn" title={`${plural(draft.conflicts, 'conflict')} with v${draft.base_version}`}>
          In {draft.conflicted.join(', ')}. Each lies between <InlineCode>{'<<<<<<<'}</InlineCode> and{' '}
          <InlineCode>{'>>>>>>>'}</InlineCode>. Keep the text that you want, and delete the three markers.
        </Notice>
      )}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="flex min-w-0 flex-col gap-2">
          <div className="flex flex-wrap items-center gap-2">
            <Select
              aria-label="File"
              options={options}
              value={open}
              onChange={(event) => setOpen(event.target.value)}
            />
            <AddFile onAdd={add} />
            {changed.length > 1 && (
              <span className="text-muted">{changed.length} files are changed, and are tested together.</span>
            )}
          </div>
          <Textarea
            key={open}
            aria-label={open}
            className="h-[60dvh] font-mono text-xs/5"
            spellCheck={false}
            value={texts.get(open)}
            onChange={(event) => write(open, event.target.value)}
          />
        </div>
        <div className="flex flex-col gap-3 xl:pt-10">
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
