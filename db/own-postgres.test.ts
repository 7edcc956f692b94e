import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startDatabase } from '@/services/database';
import { consumeJobs } from '@/services/tasks/queue/consume';
import { countJobs } from '@/services/tasks/queue/count-jobs';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { JOBS } from '@/services/tasks/queue/jobs';
import { freePort } from '@/testing/free-port';
import { runCli, startCli } from '@/testing/run-cli';
import {
  hasPgBouncer,
  hasSystemPostgres,
  type SystemPostgres,
  startPgBouncer,
  startSystemPostgres,
} from '@/testing/system-postgres';
import { closeDatabase, openDatabaseSettings, pg } from './client';

describe.runIf((hasSystemPostgres && hasPgBouncer) || process.env.CI)('a Postgres of your own', () => {
  let server: SystemPostgres;
  let pooler: Pick<SystemPostgres, 'port' | 'stop'>;
  beforeAll(async () => {
    server = await startSystemPostgres({ tls: true });
    pooler = await startPgBouncer(server);
    await server.administer(`create role certified login in role plain;
      create role secret login password 'a b' in role plain`);
    // The tables belong to whoever comes first.
    await open(server.url);
    await countJobs();
    await closeDatabase();
  });
  afterEach(async () => {
    await closeDatabase();
    vi.unstubAllEnvs();
  });
  afterAll(async () => {
    await pooler?.stop();
    await server?.stop();
  });

  const urlOf = (address: string, port = server.port) =>
    `postgres://${address.replaceAll('PORT', port).replaceAll('FOLDER', server.folder)}`;

  function open(url: string) {
    vi.stubEnv('DATABASE_URL', url);
    return startDatabase();
  }

  async function takesAJob(meanwhile = () => {}) {
    const run = vi.fn(async () => {});
    const idle = Object.fromEntries(Object.keys(JOBS).map((name) => [name, async () => {}]));
    const jobs = await consumeJobs({ ...idle, run } as never, {
      id: 'only',
      hasOthers: async () => false,
      log: () => {},
    });
    meanwhile();
    await enqueue('run', { id: crypto.randomUUID() } as never);
    await vi.waitFor(() => expect(run).toHaveBeenCalled(), 20_000).finally(jobs.close);
  }

  /** Passes connections on to the server, unless `intercept` deals with them. */
  async function relay(port: number, intercept: (socket: Socket) => boolean = () => false) {
    const sockets: Socket[] = [];
    const listener = createServer((socket) => {
      sockets.push(socket.on('error', () => {}));
      if (!intercept(socket))
        socket.pipe(connect(server.port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
    });
    await once(listener.listen(port, '127.0.0.1'), 'listening');
    const cut = () => sockets.splice(0).map((socket) => socket.destroy());
    const close = () => void [listener.close(), cut()];
    onTestFinished(close);
    return { sockets, cut, close };
  }

  function startWorker(url: string) {
    const worker = startCli(['worker'], { env: { DATABASE_URL: url } });
    onTestFinished(() => void worker.child.kill('SIGKILL'));
    return worker;
  }

  it.each([
    'plain@127.0.0.1:PORT/skillgauge?sslmode=require',
    'plain@127.0.0.1:PORT/skillgauge',
    'plain@127.0.0.1:PORT/skillgauge?sslmode=allow',
    'plain@127.0.0.1:PORT/skillgauge?sslmode=require&sslrootcert=FOLDER/ca.crt',
    'plain@127.0.0.1:PORT/skillgauge?sslmode=verify-ca&sslrootcert=FOLDER/ca.crt',
    'plain@localhost:PORT/skillgauge?sslmode=verify-full&sslrootcert=FOLDER/ca.crt',
    'plain@localhost:PORT/skillgauge?sslmode=verify-full&sslrootcert=FOLDER/ca.crt&hostaddr=127.0.0.1',
    'certified@127.0.0.1:PORT/skillgauge?sslmode=require&sslcert=FOLDER/client.crt&sslkey=FOLDER/client.key',
    'secret:a%20b@127.0.0.1:PORT/skillgauge?sslmode=require&channel_binding=require&options=-c%20work_mem%3D8MB',
    'secret:a%20b@127.0.0.1:PORT/skillgauge?require_auth=scram-sha-256&statement_timeout=60000&schema=public',
    'secret@127.0.0.1:PORT/skillgauge?passfile=FOLDER/passwords',
  ])('both drivers connect to %s', async (address) => {
    vi.stubEnv('PGPASSFILE', '');
    writeFileSync(join(server.folder, 'passwords'), '*:*:*:secret:a b\n', { mode: 0o600 });
    await open(urlOf(address));
    expect(await pg()`select ssl from pg_stat_ssl where pid = pg_backend_pid()`).toEqual([{ ssl: true }]);
    expect(await countJobs()).toHaveLength(Object.keys(JOBS).length);
  });

  it.each([
    ['sslmode=disable', 'no encryption'],
    ['sslmode=verify-full', 'certificate is not trusted'],
    ['sslmode=verify-full&sslrootcert=FOLDER/ca.crt', 'does not match'],
    ['sslmode=require&sslrootcert=FOLDER/other-ca.crt', 'certificate is not trusted'],
    ['sslmode=verify-ca', 'certificate is not trusted'],
    ['sslrootcert=FOLDER/other-ca.crt', 'certificate is not trusted'],
    ['sslmode=require&work_men=8MB', 'unrecognized configuration parameter "work_men"'],
    ['sslmode=require&sslrootcert=FOLDER/none.crt', 'none.crt, cannot be read'],
  ])('refuses %s', (query, reason) =>
    expect(open(urlOf(`plain@127.0.0.1:PORT/skillgauge?${query}`))).rejects.toThrow(reason),
  );

  it.each([
    ['plain', { require_auth: 'scram-sha-256' }, "the server's method is none"],
    ['plain', { channel_binding: 'require' }, 'the server did not offer it'],
    ['secret:a%20b', { require_auth: '!scram-sha-256' }, "the server's method is scram-sha-256"],
  ])('the queue refuses a login of %s that falls short of %j', async (user, demands, reason) => {
    await open(urlOf(`${user}@127.0.0.1:PORT/skillgauge`));
    Object.assign(openDatabaseSettings().parameters, demands);
    await expect(countJobs()).rejects.toThrow(reason);
  });

  it.each(['transaction', 'statement'])('names a pooler in %s mode', (mode) =>
    expect(open(urlOf(`plain@127.0.0.1:PORT/${mode}`, pooler.port))).rejects.toThrow('pooler in transaction mode'),
  );

  it('works through a pooler in session mode', async () => {
    await open(urlOf('plain@127.0.0.1:PORT/session', pooler.port));
    await takesAJob();
  });

  it('follows the queue to the next host', async () => {
    const port = await freePort();
    const first = await relay(port);
    await open(urlOf(`plain@127.0.0.1:${port},127.0.0.1:PORT/skillgauge?target_session_attrs=read-write`));
    await takesAJob(first.close);
  });

  it('waits for a server that says it is starting', async () => {
    const port = await freePort();
    let refusals = 2;
    const fields = Buffer.from('SFATAL\0C57P03\0Mthe database system is starting up\0\0');
    const refusal = Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]);
    await relay(port, (socket) => refusals-- > 0 && Boolean(socket.once('data', () => socket.end(refusal))));
    await open(urlOf('postgres@127.0.0.1:PORT/skillgauge?sslmode=disable', port));
    expect(refusals).toBeLessThan(0);
  });

  it('doctor finds the pooler, and a queue that the worker cannot use', async () => {
    const failures = async (url: string) => {
      const args = ['doctor', '--json', '--port', '0', '--proxy-port', '0'];
      const { checks } = (await runCli(args, { env: { DATABASE_URL: url } })).json();
      return checks.flatMap(({ name, status, detail }) => (status === 'fail' ? `${name}: ${detail}` : []));
    };
    expect(await failures(urlOf('plain@127.0.0.1:PORT/transaction', pooler.port))).toEqual([
      expect.stringMatching(/^Database: .*pooler in transaction mode/),
    ]);

    await server.administer('create database taken owner plain');
    const url = urlOf('plain@127.0.0.1:PORT/taken?sslmode=require');
    await open(url.replace('plain', 'postgres'));
    await pg()
      .unsafe(
        'create schema queue; grant all on schema drizzle to plain; grant all on all tables in schema public, drizzle to plain',
      )
      .simple();
    expect(await failures(url)).toEqual([expect.stringMatching(/^Job queue: .*no schema/)]);
    expect(await startWorker(url).ended).toMatchObject({ code: 2, stderr: expect.stringContaining('job queue') });
  });

  it('a worker waits for the server, does not spin once it is shut out, and stops when told', async () => {
    const port = await freePort();
    const worker = startWorker(urlOf('plain@127.0.0.1:PORT/skillgauge?sslmode=require', port));
    await worker.waitFor(/Waiting up to 120 s/);
    let isShutOut = false;
    const { sockets, cut } = await relay(port, (socket) => isShutOut && Boolean(socket.resume().end('N')));
    await worker.waitFor(/waiting for jobs/);
    isShutOut = true;
    cut();
    await delay(3000);
    // With no pause between attempts there are thousands.
    expect(sockets.length).toBeLessThan(200);
    expect((await worker.stop('SIGTERM')).code).toBe(0);
  });

  it('a worker stops when told while the server is silent', async () => {
    const port = await freePort();
    const { sockets } = await relay(port, () => true);
    const worker = startWorker(urlOf('plain@127.0.0.1:PORT/skillgauge?connect_timeout=0', port));
    await vi.waitFor(() => expect(sockets).not.toHaveLength(0), 30_000);
    expect((await worker.stop('SIGTERM')).code).toBe(0);
  });
});
