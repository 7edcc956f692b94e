import { looksRandom, matchAt, type Rule, startsWord } from './rule';

/** Keys that announce themselves: the prefix, then what must follow it. */
const PREFIXED: [prefix: string, rest: RegExp][] = [
  ['sk-', /[\w-]{16}[\w-]*/y], // OpenAI, Anthropic, OpenRouter, DeepSeek and others
  ['sgk_', /[\w-]{16}[\w-]*/y],
  ['(?:xai|csk|pplx|nvapi|tvly|glpat|GOCSPX)-', /[\w-]{20}[\w-]*/y],
  ['(?:gsk|hf|r8|fw|npm|ntn|gh[pousr]|whsec|shpat|dop_v1|tgp_v1|lsv2_pt|lsv2_sk)_', /[A-Za-z\d]{20}\w*/y],
  ['github_pat_', /\w{22}\w*/y],
  ['[sr]k_(?:live|test)_', /[A-Za-z\d]{10}\w*/y], // Stripe
  ['(?:xox[abeprs]|xapp)-', /\d[\w-]{9}[\w-]*/y], // Slack
  ['pypi-', /AgE[\w-]{40}[\w-]*/y],
];

const KINDS = PREFIXED.map(([prefix, rest]) => ({ prefix: new RegExp(`^${prefix}$`), rest }));

/** `sk-learn-compatible-estimators` is a phrase. */
function isPhrase(rest: string): boolean {
  return /^[a-z]{1,15}(?:[-_][a-z]{1,15})+$/.test(rest) && !/^(?:ant|proj|or|test|live|svcacct|admin)-/.test(rest);
}

const prefixedKeys: Rule = {
  // Scanning for the separator and looking back is several times quicker than trying every prefix at every letter.
  clue: new RegExp(`[-_](?<=(${PREFIXED.map(([prefix]) => prefix).join('|')}))`, 'g'),
  locate(text, clue) {
    const prefix = clue[1] ?? '';
    const start = clue.index + 1 - prefix.length;
    const kind = startsWord(text, start) ? KINDS.find((candidate) => candidate.prefix.test(prefix)) : undefined;
    const rest = kind && matchAt(kind.rest, text, clue.index + 1)?.[0];
    return rest && !isPhrase(rest.slice(0, 200)) ? [start, clue.index + 1 + rest.length] : null;
  },
};

const SHAPED = new RegExp(
  [
    /A[KS]IA[A-Z\d]{16}(?![A-Za-z\d+])/, // AWS key id
    /AIza[\w-]{30,45}(?![\w+-])/, // Google API key
    /ya29\.[\w-]{20}[\w.-]*/, // Google OAuth
    /eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*/, // JWT
    /SG\.[\w-]{20,24}\.[\w-]{39,50}/, // SendGrid
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'y',
);

const shapedKeys: Rule = {
  clue: /AKIA|ASIA|AIza|ya29|eyJ|SG\./g,
  locate(text, { index }) {
    const key = startsWord(text, index) ? matchAt(SHAPED, text, index) : null;
    return key && [index, index + key[0].length];
  },
};

const SCHEME_TOKEN = /[\w.~+/-]{8}[\w.~+/-]*=*/y;

const schemeTokens: Rule = {
  clue: /[Bb]earer |BEARER |Basic (?<=uthorization\\*["']?[:=] ?\\*["']?Basic )/g,
  locate(text, clue) {
    const start = clue.index + clue[0].length;
    const token = matchAt(SCHEME_TOKEN, text, start)?.[0];
    if (!token) return null;
    const inHeader = /authorization[\\"':= ]+$/i.test(text.slice(Math.max(0, clue.index - 30), clue.index));
    const sample = token.slice(0, 200);
    const secret = inHeader ? !/^(?:your|[A-Z_]+$)/.test(sample) : looksRandom(sample) || /[a-z]{24}/.test(sample);
    return secret ? [start, start + token.length] : null;
  },
};

const WHOLE_BLOCK = /(?:[\w+/=\s:,.]|-(?!-)|\\{1,8}[nrt/]){32,16000}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const CUT_BLOCK = /(?:(?:\s|\\{1,8}[nr]){0,20}[A-Za-z\d+/=]{20,4000}(?![A-Za-z\d+/=])){1,250}/y;

const privateKeys: Rule = {
  clue: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g,
  locate(text, clue) {
    const start = clue.index + clue[0].length;
    const block = matchAt(WHOLE_BLOCK, text, start) ?? matchAt(CUT_BLOCK, text, start);
    return block && [clue.index, start + block[0].length];
  },
};

export const KEY_RULES: Rule[] = [privateKeys, prefixedKeys, shapedKeys, schemeTokens];
