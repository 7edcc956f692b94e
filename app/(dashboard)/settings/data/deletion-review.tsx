'use client';

import type { ReactNode } from 'react';
import { Review } from '@/components/ui/review';
import type { Deletion, DeletionRequest } from '@/core/erasure/deletion';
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
