import { unescape as unescapeUrl } from 'node:querystring';
import { maskSecrets } from '@/core/secrets/mask';
import { createRedactor, type Redact } from '@/core/secrets/redact-values';
import type { Connector } from './connector';
import { liftSecrets } from './lift-secrets';

/** The variable that people are shown in place of a secret that was written out. */
export const HIDDEN = 'hidden';

/**
 * For a connector's errors: hides all that its view hides, and any other secret that can be recognised. It is not for
 * tools' results, since in doubt a value counts as a secret, and a model may need it.
 */
export function errorRedactor(connector: Connector): Redact {
  const values = new Set<string>();
  function collect(_: string, secret: string): string {
    values.add(secret).add(unescapeUrl(secret));
    return HIDDEN;
  }
  liftSecrets('', connector, collect);
  // A header or a variable is lifted whole, and a server may repeat only the secret within it.
  for (const value of [...values]) liftSecrets('', { args: [value] }, collect);
  const redact = createRedactor([...values].map((value) => ({ name: HIDDEN, value })));
  return (text: string): string => maskSecrets(redact(text));
}
