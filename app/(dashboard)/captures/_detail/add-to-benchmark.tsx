'use client';

import { ListPlus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { add, offer, preview } from '@/app/(dashboard)/captures/actions';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { DialogForm } from '@/components/ui/form-dialog';
import { Notice, RetryNotice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import { useAction } from '@/components/ui/use-action';
import type { PromptOffer, PromptPreview } from '@/services/benchmarks/from-captures/add-to-benchmark';
import { type Choices, firstChoices, PromptChoices } from './prompt-choices';

interface YamlReviewProps {
  id: string;
  choices: Choices;
  shown: PromptPreview;
  onBack: () => void;
}

function YamlReview({ id, choices, shown, onBack }: YamlReviewProps): ReactNode {
  const [isWritten, setWritten] = useState(false);
  const { run, busy, error } = useAction(add, () => setWritten(true));
  const file = <InlineCode>{shown.path}</InlineCode>;
  if (isWritten) {
    return (
      <>
        <Notice tone="good" title="The prompt was added">
          It is in {file}. Run the benchmark to see how it does.
        </Notice>
        <DialogActions close="Done" />
      </>
    );
  }
  return (
    <>
      <p className="wrap-anywhere">
        Exactly this {shown.is_new ? 'becomes the new file' : 'is added to'} {file}. It may end up in git, so check it
        for personal data.
      </p>
      <pre className="whitespace-pre-wrap wrap-anywhere rounded-md border bg-subtle px-3 py-2 font-mono text-xs/5">
        {shown.added.replace(/^\r?\n/, '')}
      </pre>
      {shown.warning && <Notice tone="warn">{shown.warning}</Notice>}
      {error && <Notice tone="bad">{error}</Notice>}
      <DialogActions>
        <Button onClick={onBack}>Back</Button>
        <Button variant="primary" busy={busy} onClick={() => run(id, choices, shown.added)}>
          Write it
        </Button>
      </DialogActions>
    </>
  );
}

function Steps({ id, offered }: { id: string; offered: PromptOffer }): ReactNode {
  const [choices, setChoices] = useState(firstChoices(offered));
  const [shown, setShown] = useState<PromptPreview>();

  if (shown) return <YamlReview id={id} choices={choices} shown={shown} onBack={() => setShown(undefined)} />;
  return (
    <DialogForm submit="Show the YAML" action={() => preview(id, choices)} onDone={setShown}>
      <PromptChoices offered={offered} choices={choices} onChange={(change) => setChoices({ ...choices, ...change })} />
    </DialogForm>
  );
}

function Loader({ id }: { id: string }): ReactNode {
  const [offered, setOffered] = useState<PromptOffer>();
  const { run, error } = useAction(offer, setOffered);
  const read = useEffectEvent(run);
  useEffect(() => read(id), [id]);
  if (offered) return <Steps id={id} offered={offered} />;
  if (!error) return <Skeleton label="Reading the capture" />;
  return <RetryNotice onRetry={() => run(id)}>{error}</RetryNotice>;
}

export function AddToBenchmark({ id }: { id: string }): ReactNode {
  return (
    <Dialog
      title="Add to benchmark"
      description="What the user asked becomes a prompt. You see the text before it is written."
      trigger={
        <Button size="sm" icon={<ListPlus />}>
          Add to benchmark
        </Button>
      }
    >
      <Loader id={id} />
    </Dialog>
  );
}
