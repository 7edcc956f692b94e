import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { packagePath } from '@/adapters/package-files';
import { SkillgaugeError } from '@/core/errors';
import { localUrl } from './listen';

/** Loads the built Next.js app, which answers pages and API routes alike. */
export async function loadDashboard(hostname: string, port: number): Promise<RequestListener> {
  if (!existsSync(packagePath('.next', 'BUILD_ID'))) {
    throw new SkillgaugeError('unavailable', `The dashboard is not built. Run "npm run build" in ${packagePath()}.`);
  }
  const { config } = JSON.parse(readFileSync(packagePath('.next', 'required-server-files.json'), 'utf8'));
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Keeps Next from reading .env files, which the other commands would not see.
    __NEXT_PROCESSED_ENV: 'true',
    // Next fetches the page that an action redirects to, and must ask nobody but this server for it.
    __NEXT_PRIVATE_ORIGIN: localUrl(hostname, port),
    // As in Next's own standalone server. It saves compiling next.config.ts at each start.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const { default: next } = await import('next');
  const app = next({ dev: false, dir: packagePath(), hostname, port });
  // Next has no setting to keep its start-up line off stdout, where it would break --json.
  const { log } = console;
  console.log = () => {};
  try {
    await app.prepare();
  } finally {
    console.log = log;
  }
  return app.getRequestHandler();
}
