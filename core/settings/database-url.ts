import { SkillgaugeError } from '@/core/errors';
import type { Environment } from '@/core/models/clouds';
import { excerpt } from '@/core/text';

/** The libpq parameters that are followed, each with the variable that sets it where the URL does not. */
const VARIABLES = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  passfile: 'PGPASSFILE',
  options: 'PGOPTIONS',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  channel_binding: 'PGCHANNELBINDING',
  require_auth: 'PGREQUIREAUTH',
  gssencmode: 'PGGSSENCMODE',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcrl: 'PGSSLCRL',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslpassword: '',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
} as const;

type Keyword = keyof typeof VARIABLES;
export type ConnectionParameters = Partial<Record<Keyword, string>>;

/** Skillgauge makes these choices itself. Workers know each other's connections by their name, for one. */
const IGNORED =
  /^(?:(?:fallback_)?application_name|client_encoding|keepalives\w*|tcp_user_timeout|sslcompression|sslsni|load_balance_hosts|uselibpqcompat)$/;

/** What tunes another client's pool, as in the URLs that Prisma, postgres.js, Supabase and Vercel use. */
const OF_OTHER_CLIENTS =
  /^(?:pgbouncer|connection_limit|statement_cache_size|(?:pool|socket|idle|queue|query|cancel)_timeout|max|min|max_lifetime|max_pipeline|backoff|keep_alive|prepare|fetch_types|debug|supa|workaround)$/;

/** Any other name is a setting of the server, unless it may have been meant to secure or to direct the connection. */
const SERVER_SETTING = /^(?!.*(?:ssl|tls|gss|krb|auth|binding|pass|service|require|replication))[a-z_][\w.]*$/i;

/** Other clients' words for an sslmode, under that name or as `ssl`. */
const SSL_MODES = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
  ['no-verify', 'require'],
]);

const TLS_VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const CHOICES: { [Key in Keyword]?: string[] } = {
  sslmode: ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'],
  sslnegotiation: ['postgres', 'direct'],
  channel_binding: ['disable', 'prefer', 'require'],
  gssencmode: ['disable', 'prefer'],
  target_session_attrs: ['any', 'read-write', 'primary'],
  ssl_min_protocol_version: TLS_VERSIONS,
  ssl_max_protocol_version: TLS_VERSIONS,
};

// Not a URL by the web's standard: it may list several hosts, or none.
const PARTS = /^postgres(?:ql)?:\/\/(?:([^:/]*)(?::([^/]*))?@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/;
const ADDRESS = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?$/;
const EXAMPLE = 'postgres://user:password@host:5432/database';

function invalid(reason: string): SkillgaugeError {
  return new SkillgaugeError('invalid', `DATABASE_URL ${reason}`);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid('has a "%" that begins no escape. Write it as %25.');
  }
}

function queryParameters(query: string): ConnectionParameters {
  const given: ConnectionParameters = {};
  const settings: string[] = [];
  for (const pair of query.split('&').filter(Boolean)) {
    const [name = '', ...rest] = pair.split('=');
    const [key, text] = [decode(name), rest.join('=')];
    // Most URL builders write the spaces between options as "+".
    const value = decode(key === 'options' || !Object.hasOwn(VARIABLES, key) ? text.replaceAll('+', ' ') : text);
    if (key === 'ssl') given.sslmode ??= value;
    else if (Object.hasOwn(VARIABLES, key)) given[key as Keyword] = value;
    else if (IGNORED.test(key) || OF_OTHER_CLIENTS.test(key) || pair === 'schema=public') continue;
    else if (SERVER_SETTING.test(key)) settings.push(`-c ${key}=${value.replace(/[\s\\]/g, '\\$&')}`);
    else throw invalid(`has the parameter "${excerpt(key, 40)}", which is not supported.`);
  }
  if (settings.length > 0) given.options = [given.options ?? [], settings].flat().join(' ');
  given.sslmode &&= SSL_MODES.get(given.sslmode) ?? given.sslmode;
  return given;
}

function check(parameters: ConnectionParameters): void {
  const { port = '', connect_timeout = '0', sslmode, sslnegotiation } = parameters;
  // What stands in place of a port is often part of a password with a "/" in it, so it is not shown.
  if (port.split(',').some((each) => !/^\d{0,5}$/.test(each) || Number(each) > 65_535))
    throw invalid(
      `has a port that is not a number. It must look like ${EXAMPLE}, with any "/" in the password as %2F.`,
    );
  if (!/^\d{1,6}$/.test(connect_timeout)) throw invalid('needs a whole number of seconds for connect_timeout.');
  for (const [key, choices] of Object.entries(CHOICES) as [Keyword, string[]][]) {
    const value = parameters[key];
    if (value !== undefined && !choices.includes(value))
      throw invalid(`or ${VARIABLES[key]} has ${key}=${excerpt(value, 40)}. Use one of ${choices.join(', ')}.`);
  }
  if (sslnegotiation === 'direct' && !/^(?:require|verify-)/.test(sslmode ?? ''))
    throw invalid('has sslnegotiation=direct, which needs sslmode=require or stronger.');
}

/** Reads a connection URL as libpq does: its query comes first, then its other parts, then the `PG…` variables. */
export function readDatabaseUrl(url: string, env: Environment): ConnectionParameters {
  const parts = PARTS.exec(url);
  if (!parts) throw invalid(`must look like ${EXAMPLE}.`);
  const [, user = '', password = '', hosts = '', dbname = '', query = ''] = parts;
  const addresses = hosts.split(',').map((address) => ADDRESS.exec(address) ?? []);
  const given: ConnectionParameters = {
    user: decode(user),
    password: decode(password),
    host: addresses.map(([, bracketed, plain]) => decode(bracketed ?? plain ?? '')).join(),
    port: addresses.some((address) => address[3]) ? addresses.map((address) => address[3] ?? '').join() : '',
    dbname: decode(dbname),
    ...queryParameters(query),
  };
  const parameters: ConnectionParameters = {};
  for (const [key, variable] of Object.entries(VARIABLES) as [Keyword, string][]) {
    const value = given[key] || env[variable];
    if (value) parameters[key] = value;
  }
  // Whoever names a certificate does not mean to fall back on no encryption.
  parameters.sslmode ??= given.sslrootcert || given.sslcert ? 'require' : 'prefer';
  if (parameters.sslrootcert === 'system') parameters.sslmode = 'verify-full';
  check(parameters);
  return parameters;
}
