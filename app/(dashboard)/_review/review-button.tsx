'use client';

import Link from 'next/link';
import { type ReactNode, useEffect, useState } from 'react';
import { EstimateAndCap, readCap } from '@/components/run/estimate-and-cap';
import { ActionButton } from '@/components/ui/action-button';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { DialogForm } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Progress } from '@/components/ui/progress';
import { useRefresh } from '@/components/ui/refresh';
import { useFetched } from '@/components/ui/use-fetched';
import { useMayChange } from '@/components/viewer/access';
import { formatCount } from '@/core/format/number';
import type { Review, ReviewRequest } from '@/core/review/review';
import { describeReview, isUnderWay } from '@/core/review/wording';
import { estimateReviewCost, startReview, stopReview } from './actions';

/** Without a team, it reads all that the person may change. */
type Scope = Pick<ReviewRequest, 'team' | 'session'>;

const POLL_MS = 2000;

function ReviewForm({ onStarted, ...scope }: Scope & { onStarted(review: Review): void }): ReactNode {
  const requestOf = (form: FormData): ReviewRequest => ({
    ...scope,
    model: String(form.get('model')).trim() || undefined,
    budget_usd: readCap(form),
  });
  return (
    <DialogForm submit="Start the review" action={(form) => startReview(requestOf(form))} onDone={onStarted}>
      <Field label="Model" hint="Its provider is sent the people’s messages and a little of the agent’s work, masked.">
        <Input name="model" placeholder="The default model" autoComplete="off" />
      </Field>
      <EstimateAndCap estimate={(form) => estimateReviewCost(requestOf(form))} />
    </DialogForm>
  );
}

function ReviewProgress({ review, error, onLeave }: { review: Review; error?: string; onLeave(): void }): ReactNode {
  const { id, status, turns, reviewed, unanswered, corrections, message } = review;
  const underWay = isUnderWay(review);
  return (
    <>
      {underWay && <Progress label="Turns read" value={turns > 0 ? (reviewed + unanswered) / turns : null} />}
      <p role="status">{describeReview(review)}</p>
      {message && <Notice tone={status === 'error' ? 'bad' : 'warn'}>{message}</Notice>}
      {error && <Notice tone="bad">{error}</Notice>}
      {corrections > 0 && (
        <Link href="/sessions?signal=corrected" className="link" onClick={onLeave}>
          Show the sessions with corrections
        </Link>
      )}
      <DialogActions close="Close">
        {underWay && <ActionButton action={() => stopReview(id)}>Stop the review</ActionButton>}
      </DialogActions>
    </>
  );
}

/** Starts a review on the workers, and follows it or any other that is under way. */
function ReviewDialog({ team, session }: Scope): ReactNode {
  const [open, setOpen] = useState(false);
  const [round, setRound] = useState(0);
  const [followed, setFollowed] = useState<Review>();
  const refresh = useRefresh();
  const query = new URLSearchParams(team ? { team } : {});
  const { value, error } = useFetched<{ items: Review[] }>(`/api/v1/reviews?${query}`, round);
  const review = followed
    ? (value?.items.find(({ id }) => id === followed.id) ?? followed)
    : value?.items.find(isUnderWay);
  const underWay = review !== undefined && isUnderWay(review);

  useEffect(() => {
    if (!review) return;
    setFollowed(review);
    if (!isUnderWay(review)) void refresh();
  }, [review, refresh]);
  useEffect(() => {
    if (!underWay) return;
    const timer = setInterval(() => setRound((last) => last + 1), POLL_MS);
    return () => clearInterval(timer);
  }, [underWay]);

  function toggle(wanted: boolean): void {
    setOpen(wanted);
    // An outcome stays until it has been seen.
    if (!wanted && !underWay) setFollowed(undefined);
    if (wanted) setRound(round + 1);
  }
  const progress = review?.turns ? `: ${formatCount(review.reviewed)} of ${formatCount(review.turns)}` : '…';
  return (
    <Dialog
      title="Find corrections"
      description="A model reads the turns that it has not read yet, and marks those in which a person corrected the agent."
      trigger={<Button>{underWay ? `Reviewing${progress}` : review ? 'Review ended' : 'Find corrections'}</Button>}
      open={open}
      onOpenChange={toggle}
    >
      {review ? (
        <ReviewProgress review={review} error={error} onLeave={() => toggle(false)} />
      ) : (
        <ReviewForm team={team || undefined} session={session} onStarted={setFollowed} />
      )}
    </Dialog>
  );
}

/** Renders nothing for a person who may only read. */
export function ReviewButton(scope: Scope): ReactNode {
  return useMayChange(scope.team || undefined) && <ReviewDialog {...scope} />;
}
