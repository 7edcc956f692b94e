import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, checkServerIdentity, type SecureVersion } from 'node:tls';
import postgres, { type Options, type Sql } from 'postgres';
import { SkillgaugeError, systemCode } from '@/core/errors';
import { type ConnectionParameters, readDatabaseUrl } from '@/core/settings/database-url';

const DEFAULT_PORT = 5432;
const CONNECT_TIMEOUT_SECONDS = 10;

export interface Server {
  /** A name, an address, or the folder of a Unix socket. */
  host: string;
  port: number;
}

/**
 * One way to connect, with TLS or without. postgres.js and node-postgres are both set up from this, not from the URL.
 */
export interface ConnectionSettings {
  /** Tried in order. */
  servers: Server[];
  tls: ConnectionOptions | false;
  parameters: ConnectionParameters & { user: string; dbname: string };
}

/** Reads the certificate or key that the URL names, which must exist, or else libpq's default file if there is one. */
function readPem(parameters: ConnectionParameters, key: keyof ConnectionParameters, usual: string): string | undefined {
  const folder =
    process.platform === 'win32' ? join(process.env.APPDATA ?? '', 'postgresql') : join(homedir(), '.postgresql');
  const path = parameters[key] ?? join(folder, usual);
  if (parameters[key] === undefined && !existsSync(path)) return undefined;
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SkillgaugeError('invalid', `The ${key} of DATABASE_URL, ${path}, cannot be read (${systemCode(error)}).`);
  }
}

function tlsOptions(parameters: ConnectionParameters): ConnectionOptions {
  const { sslmode, sslrootcert, host, hostaddr } = parameters;
  const ca = sslrootcert === 'system' ? undefined : readPem(parameters, 'sslrootcert', 'root.crt');
  // Anyone can get a certificate from a public CA, so without a CA file of the user's the host name must be checked
  // too.
  const checksName = sslmode === 'verify-full' || (sslmode === 'verify-ca' && ca === undefined);
  const cert = readPem(parameters, 'sslcert', 'postgresql.crt');
  const named = hostaddr && host;
  return {
    ca,
    crl: ca && readPem(parameters, 'sslcrl', 'root.crl'),
    cert,
    key: cert && readPem(parameters, 'sslkey', 'postgresql.key'),
    passphrase: parameters.sslpassword,
    minVersion: (parameters.ssl_min_protocol_version ?? 'TLSv1.2') as SecureVersion,
    maxVersion: parameters.ssl_max_protocol_version as SecureVersion | undefined,
    // As in libpq, a CA's file turns the check of the chain on in every mode.
    rejectUnauthorized: ca !== undefined || checksName,
    checkServerIdentity: (name, peer) => (checksName ? checkServerIdentity(named || name, peer) : undefined),
    ...(named && !isIP(named) && { servername: named }),
  };
}

function serversOf({ host = 'localhost', hostaddr, port = '' }: ConnectionParameters): Server[] {
  const [hosts, ports] = [(hostaddr ?? host).split(','), port.split(',')];
  if (ports.length > 1 && ports.length !== hosts.length)
    throw new SkillgaugeError('invalid', 'DATABASE_URL must have one port, or one for each host.');
  return hosts.map((name, index) => ({
    host: name || 'localhost',
    port: Number(ports[ports.length > 1 ? index : 0]) || DEFAULT_PORT,
  }));
}

/** The ways that a URL allows, in the order to try them: `prefer` and `allow` have one with TLS and one without. */
export function connectionSettings(url: string, env: Record<string, string | undefined>): ConnectionSettings[] {
  const given = readDatabaseUrl(url, env);
  const user = given.user ?? userInfo().username;
  const servers = serversOf(given);
  const plain: ConnectionSettings = {
    servers,
    tls: false,
    parameters: { ...given, user, dbname: given.dbname ?? user },
  };
  if (given.sslmode === 'disable' || servers[0]?.host.startsWith('/')) return [plain];
  const secure = { ...plain, tls: tlsOptions(given) };
  if (given.sslmode === 'prefer') return [secure, plain];
  return given.sslmode === 'allow' ? [plain, secure] : [secure];
}

function timeoutSeconds({ parameters }: ConnectionSettings): number {
  return Number(parameters.connect_timeout ?? CONNECT_TIMEOUT_SECONDS);
}

/** A postgres.js pool. It connects when it is first used. */
export function createPool(settings: ConnectionSettings, more: Options<Record<string, never>> = {}): Sql {
  const { servers, tls, parameters } = settings;
  const sql = postgres({
    host: servers.map(({ host }) => host),
    port: servers.map(({ port }) => port),
    user: parameters.user,
    password: parameters.password,
    database: parameters.dbname,
    ssl: tls,
    sslnegotiation: parameters.sslnegotiation === 'direct' ? 'direct' : 'postgres',
    channel_binding: (parameters.channel_binding ?? 'prefer') as 'prefer',
    require_auth: parameters.require_auth,
    target_session_attrs: (parameters.target_session_attrs ?? 'any') as 'any',
    connect_timeout: timeoutSeconds(settings),
    onnotice: () => {},
    ...more,
    connection: { ...(parameters.options && { options: parameters.options }), ...more.connection },
  });
  // The constructor of postgres.js takes no `passfile`.
  if (parameters.passfile) Object.assign(sql.options, { passfile: parameters.passfile });
  return sql;
}

/** The same for node-postgres, which the job queue uses, and which takes one server. */
export function nodePostgresOptions(settings: ConnectionSettings, server: Server): Record<string, unknown> {
  const { tls, parameters } = settings;
  // node-postgres finds the password file only through this variable.
  if (parameters.passfile) process.env.PGPASSFILE = parameters.passfile;
  return {
    ...server,
    user: parameters.user,
    password: parameters.password,
    database: parameters.dbname,
    // A copy, since node-postgres makes `key` non-enumerable in the object that it is given.
    ssl: tls && { ...tls },
    sslnegotiation: parameters.sslnegotiation ?? 'postgres',
    enableChannelBinding: parameters.channel_binding !== 'disable',
    connectionTimeoutMillis: timeoutSeconds(settings) * 1000,
  };
}
