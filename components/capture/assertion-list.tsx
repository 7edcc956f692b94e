import type { ReactNode } from 'react';
import { CodeFrame } from '@/components/text/code-block';
import { LongText } from '@/components/text/long-text';
import { StatusIcon } from '@/components/ui/tone';
import type { AssertionResult } from '@/core/records/capture';

const WHOLE_OUTPUT = 2500;

/** Uploaded assertions may hold any JSON under any key. */
function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function Outcome({ passed }: { passed: boolean | null }): ReactNode {
  if (passed == null) return <StatusIcon tone="warn" label="Not scored" className="mt-0.5" />;
  return <StatusIcon tone={passed ? 'good' : 'bad'} label={passed ? 'Passed' : 'Failed'} className="mt-0.5" />;
}

/** How a `command` assertion ended, and below that the end of its output. */
export function VerifierOutput({ actual }: { actual: string }): ReactNode {
  const [ending = '', ...output] = actual.split('\n');
  return (
    <>
      <LongText text={ending} />
      {output.length > 0 && (
        <div className="my-1">
          <CodeFrame copy={output.join('\n')}>
            {/* A test runner says most at its end, which a fold would hide. */}
            {actual.length <= WHOLE_OUTPUT ? (
              <div className="whitespace-pre-wrap wrap-anywhere">{output.join('\n')}</div>
            ) : (
              <LongText text={output.join('\n')} />
            )}
          </CodeFrame>
        </div>
      )}
    </>
  );
}

function Assertion({ assertion }: { assertion: AssertionResult }): ReactNode {
  const { type, passed, label, expected, actual, note, ...settings } = assertion;
  // A label already spells out the settings.
  const details = Object.entries({ ...(label ? {} : settings), expected, actual, note }).filter(
    ([, value]) => value != null,
  );
  return (
    <li className="flex gap-2.5 px-3 py-2">
      <Outcome passed={passed} />
      <div className="min-w-0 flex-1">
        <LongText text={asText(label ?? type)} className="font-mono text-xs/5 font-medium" />
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3">
          {details.map(([name, value]) => (
            <div key={name} className="contents">
              <dt className="max-w-32 truncate text-muted first-letter:uppercase">{name}</dt>
              <dd>
                {type === 'command' && name === 'actual' ? (
                  <VerifierOutput actual={asText(value)} />
                ) : (
                  <LongText text={asText(value)} />
                )}
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </li>
  );
}

export function AssertionList({ assertions }: { assertions: AssertionResult[] }): ReactNode {
  return (
    <ul aria-label="Assertions" className="divide-y rounded-lg border">
      {assertions.map((assertion, index) => (
        <Assertion key={index} assertion={assertion} />
      ))}
    </ul>
  );
}
