import { digest } from './digest';
import { storableText } from './text';

/** Four labels this long still fit one index entry, whatever their script. */
const LONGEST_LABEL = 200;

/** A label fit for an indexed column. A longer one is shortened in a way that keeps it apart from others. */
export function storableLabel(text: string): string {
  return storableText(
    text.length <= LONGEST_LABEL ? text : `${text.slice(0, LONGEST_LABEL - 9)}…${digest(text).slice(0, 8)}`,
  );
}
