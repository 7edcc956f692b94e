import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDatabaseUrl } from './database-url';

test('any user, password and database come back as they were', () => {
  const text = fc.string({ minLength: 1, unit: 'grapheme' });
  fc.assert(
    fc.property(text, text, text, (user, password, dbname) => {
      const [u, p, d] = [user, password, dbname].map(encodeURIComponent);
      for (const url of [`postgres://${u}:${p}@db/${d}`, `postgresql://db?user=${u}&password=${p}&dbname=${d}`])
        expect(readDatabaseUrl(url, {})).toEqual({ user, password, dbname, host: 'db', sslmode: 'prefer' });
    }),
    { seed: 1 },
  );
});

test.each([
  ['postgres://a:1,[::1],c:3/x', { host: 'a,::1,c', port: '1,,3' }],
  ['postgres://%2Frun%2Fpostgresql/x', { host: '/run/postgresql' }],
  ['postgres://a/x?host=/run/postgresql', { host: '/run/postgresql' }],
  ['postgres://me:p@ss?w#rd@a/x', { password: 'p@ss?w#rd', host: 'a' }],
  ['postgres://a/x?sslrootcert=/etc/a+b.pem&options=-c+a%3Db', { sslrootcert: '/etc/a+b.pem', options: '-c a=b' }],
  ['postgres://a/x?sslrootcert=system', { sslmode: 'verify-full' }],
  ['postgres://a/x?ssl=true&keepalives_idle=5&gssencmode=disable', { sslmode: 'verify-full' }],
  ['postgres://a/x?sslmode=require&sslrootcert=system', { sslmode: 'verify-full' }],
  ['postgres://a/x?sslrootcert=/ca.pem', { sslmode: 'require' }],
  ['postgres://a/x?ssl=require', { sslmode: 'require' }],
  ['postgres://a/x?ssl=false', { sslmode: 'disable' }],
  ['postgres://a/x?sslmode=no-verify', { sslmode: 'require' }],
  ['postgres://a/x?sslmode=require&supa=base-pooler.x', { sslmode: 'require' }],
  ['postgres://a/x?schema=public&pgbouncer=true&connection_limit=1&prepare=false&max=5', { dbname: 'x' }],
  ['postgres://a/x?search_path=a,+b&options=endpoint%3Dep-1', { options: 'endpoint=ep-1 -c search_path=a,\\ b' }],
])('reads %s', (url, expected) => expect(readDatabaseUrl(url, {})).toMatchObject(expected));

test('variables fill in only what the URL leaves out', () => {
  const env = { PGSSLMODE: 'require', PGHOST: 'other', PGPORT: '6000' };
  expect(readDatabaseUrl('postgres://a/x', env)).toMatchObject({ host: 'a', port: '6000', sslmode: 'require' });
  expect(readDatabaseUrl('postgres:///x?sslmode=disable', env)).toMatchObject({ host: 'other', sslmode: 'disable' });
});

test.each([
  ['mysql://me:hunter2@a/x', 'must look like'],
  ['postgres://me:hunter2/more@a/x', 'as %2F'],
  ['postgres://me:hunter2%@a/x', 'Write it as %25'],
  ['postgres://a/x?sslmode=required', 'Use one of disable'],
  ['postgres://a/x?ssl_mode=require', '"ssl_mode", which is not supported'],
  ['postgres://a/x?service=main', '"service", which is not supported'],
])('refuses %s, and shows no password', (url, reason) => {
  expect(() => readDatabaseUrl(url, {})).toThrow(reason);
  expect(() => readDatabaseUrl(url, {})).not.toThrow('hunter2');
});
