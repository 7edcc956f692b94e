import { maskSecrets } from '@/core/secrets/mask';
import { looksRandom, matchAt } from '@/core/secrets/rule';
import { type Connector, envOf, mapTexts } from './connector';
import { fillVariables, referencesIn, referenceTo } from './variables';

const SECRET_WORD =
  /(?:key|token|secret|passw(?:or)?d|passphrase|pass|authorization|cookie|credentials?|signature|(?<![a-z])(?:auth|bearer|pwd|pat|sig))(?![a-z])/i;
const ABOUT_A_SECRET = /(?:file|path|dir|url|uri|type|mode|name|method|env|var)$/i;
const PLAIN_HEADER = /version|region|type|accept|agent|encoding/i;
const SCHEME = /^(?:Bearer|Basic|Token) /i;
/** A server's own word before a variable, as in `ApiKey ${KEY}` or `session=${ID}`. */
const OWN_SCHEME = /^[A-Za-z_-]{1,20}[ =](?=\$)/;
const ASSIGNMENT = /(?<![\w-])(?:-[\w-]{1,60} +(?!-)|[\w-]{1,60}(?:=|: ?)(?!\/\/))/g;
const ASSIGNED = /(["']?)((?:Bearer |Basic |Token )?[^\s&"']{1,4000})/iy;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)([^\s/]{1,500})(?=@)/g;
const URL_PART = /(?<=[/=])[\w-]{20,500}(?=[/?&]|$)/g;
/** With no password after it, the user in a web address is a token. */
const URL_USER = /(?<=:\/\/)[^\s/:@$]{1,500}(?=:?@)/;

/** Gives the variable that stands for a secret. `wanted` is the name that suits it. */
export type Lift = (wanted: string, secret: string) => string;

export function variableFor(...words: string[]): string {
  const name = words
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_');
  return name.replace(/^_|_$/g, '').replace(/^(?=\d)/, 'MCP_');
}

/** What is written out in a text, as opposed to named. */
function literalPart(text: string): string {
  return fillVariables(text, {});
}

function isOpaque(text: string): boolean {
  if (/^(?:[\da-f]{8}-[\da-f-]{27}|(?:sk|pat|key|token|secret)[-_][\w-]*\d[\w-]*)$/i.test(text)) return true;
  return /^[\w+=-]{20,}$/.test(text) && text.split(/[_-]/).some((run) => run.length >= 12 && looksRandom(run));
}

function isSecret(name: string, value: string): boolean {
  const literal = literalPart(value.replace(OWN_SCHEME, '')).replace(SCHEME, '');
  if (!/[\p{L}\d]/u.test(literal) || /^(?:true|false|none|[01]|~?\/.*\.\w{2,5})$/i.test(literal)) return false;
  return SECRET_WORD.test(name) && !ABOUT_A_SECRET.test(name);
}

/** The connector with a variable in place of each secret that was written out. In doubt, a value counts as one. */
export function liftSecrets(server: string, connector: Connector, lift: Lift): Connector {
  function whole(wanted: string, value: string): string {
    const scheme = SCHEME.exec(value)?.[0] ?? '';
    const secret = value.slice(scheme.length);
    const [reference] = referencesIn(secret);
    const named = reference?.source === secret && reference.fallback ? reference.name : wanted;
    return scheme + referenceTo(lift(named, secret));
  }

  /** Secrets within a URL or a command line are taken out one by one, so that the rest stays readable. */
  function within(wanted: string, text: string): string {
    let rest = '';
    let copied = 0;
    for (const { 0: lead, index } of text.matchAll(ASSIGNMENT)) {
      const name = lead.replace(/[=: ]+$/, '');
      // `${TOKEN:-…}` and `://token:…@` look like assignments, and are not.
      const isOther = index < copied || /(?:\$\{|:\/\/)$/.test(text.slice(Math.max(0, index - 3), index));
      if (isOther || !SECRET_WORD.test(name)) continue;
      const [, quote = '', value = ''] = matchAt(ASSIGNED, text, index + lead.length) ?? [];
      if (!isSecret(name, value)) continue;
      const start = index + lead.length + quote.length;
      rest += text.slice(copied, start) + whole(/^[A-Z\d_]+$/.test(name) ? name : variableFor(server, name), value);
      copied = start + value.length;
    }
    rest = (rest + text.slice(copied)).replace(URL_PASSWORD, (found: string, user: string, password: string) =>
      isSecret('password', password) ? user + whole(variableFor(server, 'password'), password) : found,
    );
    if (/^https?:/i.test(rest)) {
      rest = rest.replace(URL_USER, (token) => whole(variableFor(server, 'token'), token));
      rest = rest.replace(URL_PART, (part) => (isOpaque(part) ? whole(variableFor(server, 'key'), part) : part));
    }
    const left = literalPart(rest);
    return maskSecrets(left) !== left || isOpaque(left.replace(SCHEME, '')) ? whole(wanted, text) : rest;
  }

  const named = (name: string, wanted: string, value: string): string =>
    isSecret(name, value) ? whole(wanted, value) : within(wanted, value);

  /** Only in a URL is it plain where a secret ends, so any other value that holds one goes whole. */
  function field(name: string, wanted: string, value: string): string {
    const holdsSecret = liftSecrets(server, { args: [value] }, () => 'ANY').args?.[0] !== value;
    return holdsSecret && !/^[\w+]+:\/\//.test(value) ? whole(wanted, value) : named(name, wanted, value);
  }

  function header(name: string, value: string): string {
    const wanted = variableFor(server, name.replace(/^x-/i, '').replace(/^authorization$/i, 'token'));
    const mayBeKey = /^[^\s$]{8,}$/.test(value) && looksRandom(value) && !PLAIN_HEADER.test(name);
    return mayBeKey ? whole(wanted, value) : field(name, wanted, value);
  }

  const { command, args, env, url, headers } = connector;
  return {
    ...connector,
    ...(command && { command: within(variableFor(server, 'command'), command) }),
    ...(args && {
      args: args.map((arg, index) => {
        const flag = (!arg.startsWith('-') && /^--?[\w-]+$/.exec(args[index - 1] ?? '')?.[0]) || '';
        return named(flag, variableFor(server, flag.length > 2 ? flag : 'secret'), arg);
      }),
    }),
    ...(env && { env: mapTexts(envOf(connector), (name, value) => field(name, name, value)) }),
    ...(url && { url: within(variableFor(server, 'url'), url) }),
    ...(headers && { headers: mapTexts(headers, header) }),
  };
}

/** A `Lift` that fills `secrets`, and never gives two different ones the same name. */
export function liftInto(secrets: Map<string, string>, prefix: string = ''): Lift {
  return (wanted, secret) => {
    let name = prefix + wanted;
    for (let attempt = 2; (secrets.get(name) ?? secret) !== secret; attempt++) name = `${prefix}${wanted}_${attempt}`;
    secrets.set(name, secret);
    return name;
  };
}
