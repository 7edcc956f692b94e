'use client';

import { ListPlus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { add, offer, preview } from '@/app/(dashboard)/captures/actions';
import { InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { DialogForm } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { Notice, RetryNotice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/progress';
import { useAction } from '@/components/ui/use-action';
import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import { plural } from '@/core/format/number';
import { NEW_BENCHMARK } from '@/core/workspace/new-benchmark';
import type {
  PromptChoices as ChoicesInput,
  PromptOffer,
  PromptPreview,
} from '@/services/benchmarks/from-captures/add-to-benchmark';

type Choices = Required<ChoicesInput>;

function firstChoices({ likeliest }: PromptOffer): Choices {
  return { path: likeliest ?? NEW_BENCHMARK, left_out: [], reply_contains: '', result_lacks: '', mocks: true };
}

function describe({ type, ...settings }: Assertion): string {
  return `${type}: ${Object.entries(settings)
    .map(([key, value]) => (typeof value === 'string' ? value : value === true ? key : JSON.stringify(value)))
    .join(', ')}`;
}

interface CheckProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

function Check({ checked, onChange, children }: CheckProps): ReactNode {
  return (
    <label className="flex items-start gap-2 py-0.5 wrap-anywhere">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}

interface PromptChoicesProps {
  offered: PromptOffer;
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
}

function PromptText({ text, quoted: { messages, calls } }: PromptOffer): ReactNode {
  const notes = [
    messages > 0 && `It comes with ${plural(messages, 'earlier message')} of the conversation.`,
    calls > 0 &&
      `The turn is long, so the test starts at this capture, and quotes ${plural(calls, 'tool call')} before it.`,
  ];
  return (
    <div>
      <p className="mb-1 text-xs font-medium">Prompt</p>
      <p className="rounded-md bg-subtle px-3 py-2 wrap-anywhere">{text}</p>
      {notes.some(Boolean) && <p className="mt-1 text-xs text-muted">{notes.filter(Boolean).join(' ')}</p>}
    </div>
  );
}

function PromptChoices({ offered, choices, onChange }: PromptChoicesProps): ReactNode {
  const { paths, assertions, mocks } = offered;
  const { path, left_out, reply_contains, result_lacks } = choices;
  const isKnown = paths.includes(path);
  return (
    <>
      <PromptText {...offered} />
      {paths.length > 0 && (
        <Field label="Benchmark">
          <Select
            options={paths}
            placeholder="A new file"
            value={isKnown ? path : ''}
            onChange={({ target }) => onChange({ path: target.value })}
          />
        </Field>
      )}
      {!isKnown && (
        <Field label="New file, inside the workspace">
          <Input
            required
            placeholder={NEW_BENCHMARK}
            value={path}
            onChange={({ target }) => onChange({ path: target.value })}
          />
        </Field>
      )}
      {assertions.length > 0 && (
        <fieldset className="min-w-0">
          <legend className="mb-1 text-xs font-medium">Suggested assertions</legend>
          {assertions.map((assertion, index) => (
            <Check
              key={index}
              checked={!left_out.includes(index)}
              onChange={(kept) =>
                onChange({ left_out: kept ? left_out.filter((each) => each !== index) : [...left_out, index] })
              }
            >
              <span className="line-clamp-2 font-mono text-xs/5">{describe(assertion)}</span>
            </Check>
          ))}
        </fieldset>
      )}
      <Field label="A right reply contains (optional)">
        <Input value={reply_contains} onChange={({ target }) => onChange({ reply_contains: target.value })} />
      </Field>
      {mocks > 0 && (
        <Field label="No tool result contains (optional)">
          <Input value={result_lacks} onChange={({ target }) => onChange({ result_lacks: target.value })} />
        </Field>
      )}
      {mocks > 0 && (
        <Check checked={choices.mocks} onChange={(checked) => onChange({ mocks: checked })}>
          <span>
            Replay its tool results, as {plural(mocks, 'mock')}
            <span className="block text-xs text-muted">
              Mocks answer only the calls that were recorded. Turn this off if a fix will make other calls and the
              benchmark reaches the real tools.
            </span>
          </span>
        </Check>
      )}
    </>
  );
}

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
      {shown.failing.length > 0 ? (
        <Notice tone="good" title="The test fails on this capture, and for an agent that does nothing">
          {shown.failing.map((label) => (
            <span key={label} className="block font-mono text-xs/5 wrap-anywhere">
              {label}
            </span>
          ))}
        </Notice>
      ) : (
        <Notice title="No assertion fails on this capture">
          The test keeps what worked here. If the reply was wrong, go back and say what a right one contains.
        </Notice>
      )}
      {shown.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <p className="wrap-anywhere">
        Exactly this {shown.is_new ? 'becomes the new file' : 'is added to'} {file}. It may end up in git, so check it
        for personal data.
      </p>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="max-h-[40vh] overflow-y-auto whitespace-pre-wrap wrap-anywhere rounded-md border bg-subtle px-3 py-2 font-mono text-xs/5"
      >
        {shown.added.replace(/^\r?\n/, '')}
      </pre>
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
  if (offered?.obstacle) {
    return (
      <>
        <Notice tone="warn" title="This capture cannot become a test">
          {offered.obstacle}
        </Notice>
        <DialogActions close="Close" />
      </>
    );
  }
  if (offered) return <Steps id={id} offered={offered} />;
  if (!error) return <Skeleton label="Reading the capture" />;
  return <RetryNotice onRetry={() => run(id)}>{error}</RetryNotice>;
}

export function AddToBenchmark({ id }: { id: string }): ReactNode {
  return (
    <Dialog
      title="Add to benchmark"
      description="The person's message of this turn becomes a test. You see the text before it is written."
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
