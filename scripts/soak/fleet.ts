import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RoleName } from '@/core/system/roles';
import { freePort } from '@/testing/free-port';
import { type CliOptions, type RunningCli, startCli } from '@/testing/run-cli';

/** One place in the installation, which keeps its ports through restarts. */
export class Member {
  /** When each kill was sent. */
  readonly kills: number[] = [];
  /** Exits that nobody asked for. */
  crashes = 0;
  private running: RunningCli | undefined;

  private constructor(
    readonly role: RoleName,
    readonly name: string,
    readonly url: string,
    readonly statusUrl: string,
    private readonly options: CliOptions & { home: string },
  ) {}

  static async create(role: RoleName, name: string, options: Member['options']): Promise<Member> {
    const [url, statusUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
    const member = new Member(role, `${role} ${name}`, url, statusUrl, options);
    await member.start();
    return member;
  }

  /** Tries again, as a supervisor would, since Postgres may be down just then. */
  async start(attempts: number = 5): Promise<void> {
    const port = this.role === 'worker' ? [] : ['--port', new URL(this.url).port];
    const running = startCli([this.role, ...port, '--status-port', new URL(this.statusUrl).port], this.options);
    running.child.stderr.on('data', (text) => appendFileSync(join(this.options.home, 'soak.log'), text));
    try {
      await running.waitFor(/"Started\."/);
    } catch (error) {
      if (attempts === 1) throw error;
      return this.start(attempts - 1);
    }
    this.running = running;
    void running.ended.then(() => {
      if (this.running === running) this.crashes += 1;
    });
  }

  async stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const { running } = this;
    this.running = undefined;
    if (signal === 'SIGKILL') this.kills.push(Date.now());
    await running?.stop(signal);
  }
}
