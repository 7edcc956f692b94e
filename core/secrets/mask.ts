import { FIELD_RULES, isCredentialParameter } from './field-rules';
import { KEY_RULES } from './key-rules';
import { MASK, type Rule } from './rule';

const RULES = [...KEY_RULES, ...FIELD_RULES];
/** Most texts have no clue at all, which one pass finds out in half the time of a pass for each rule. */
const ANY_CLUE = new RegExp(RULES.map(({ clue }) => clue.source).join('|'));

function applyRule(text: string, { clue, locate }: Rule): string {
  let masked = '';
  let copied = 0;
  clue.lastIndex = 0;
  for (let hit = clue.exec(text); hit; hit = clue.exec(text)) {
    const span = locate(text, hit);
    if (!span || span[0] < copied) continue;
    masked += text.slice(copied, span[0]) + MASK;
    copied = span[1];
    clue.lastIndex = copied;
  }
  return copied === 0 ? text : masked + text.slice(copied);
}

/** Replaces recognisable keys, tokens and passwords. JSON stays valid, and a text with none comes back as it is. */
export function maskSecrets(text: string): string {
  return ANY_CLUE.test(text) ? RULES.reduce(applyRule, text) : text;
}

/** Stricter than in running text: a request's own `?key=` is a credential whatever it looks like. */
export function maskUrl(url: string): string {
  return maskSecrets(
    url.replace(/([?&])([\w-]+)=[^&#]+/g, (parameter: string, lead: string, name: string) =>
      isCredentialParameter(name) ? `${lead}${name}=${MASK}` : parameter,
    ),
  );
}
