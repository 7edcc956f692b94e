import { statfs } from 'node:fs/promises';
import {
  dataFolder,
  graceMs,
  logLevel,
  oidcSettings,
  passwordsAreOn,
  publicUrl,
  spoolLimitBytes,
  trustedProxies,
} from '@/adapters/env';
import { hasRoom, makePrivateFolder } from '@/adapters/spool/segment-files';
import { formatBytes } from '@/core/format/number';
import { isLocalUrl } from '@/core/loopback';
import { type Check, check, failure, fine, warning } from '@/core/system/check';
import manifest from '@/package.json';

/** What the embedded Postgres's write-ahead log may grow to. */
const AMPLE_BYTES = 2 ** 30;

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

export function checkNode(): Promise<Check[]> {
  const [found, oldest] = [process.versions.node, manifest.engines.node.replace('>=', '')];
  const fix = `Install Node ${oldest} or newer.`;
  return check('Node', fix, () => (isOlder(found, oldest) ? failure(`${found} is too old.`, fix) : fine(found)));
}

export function checkDataFolder(): Promise<Check[]> {
  return check('Data folder', 'Set SKILLGAUGE_HOME to a folder that you can write to.', async () => {
    const folder = dataFolder();
    await makePrivateFolder(folder);
    const { bavail, bsize } = await statfs(folder);
    const detail = `${folder}, with ${formatBytes(bavail * bsize)} free`;
    const fix = 'Make room on its disk, or stop Skillgauge, move the folder and set SKILLGAUGE_HOME.';
    if (!(await hasRoom(folder))) {
      return failure(
        `${detail}, cannot be written: it is full, read-only or another user's.`,
        `Check its owner. ${fix}`,
      );
    }
    return bavail * bsize < AMPLE_BYTES ? warning(`${detail}, is nearly full.`, fix) : fine(detail);
  });
}

export async function checkVariables(): Promise<Check[]> {
  const readers = [spoolLimitBytes, graceMs, logLevel, trustedProxies];
  const checks = await Promise.all(
    readers.map((read) =>
      check('Variables', 'Correct the variable, or unset it for its default.', () => {
        read();
        return [];
      }),
    ),
  );
  return checks.flat();
}

export function checkPublicUrl(): Promise<Check[]> {
  return check('SKILLGAUGE_URL', 'Set it to the address that people open, or unset it.', () => {
    const url = publicUrl();
    if (!url) return fine('Not set, which is right unless people reach the dashboard under a host name');
    if (url.startsWith('https:') || isLocalUrl(url)) return fine(url);
    const fix = 'Put a TLS proxy in front of the dashboard, and give its https:// address.';
    return warning(`${url} sends passwords and keys unencrypted.`, fix);
  });
}

/** Says nothing where it is not set up. Only a real sign-in can show that the client's id and secret are right. */
export function checkSingleSignOn(): Promise<Check[]> {
  const fix = 'Correct the SKILLGAUGE_OIDC_ variables, and see that this machine can reach the issuer.';
  return check('Single sign-on', fix, async () => {
    const [settings, passwords] = [oidcSettings(), passwordsAreOn() ? 'on' : 'off'];
    if (!settings) return [];
    // Loaded only here, since better-auth is slow to load.
    await (await import('@/adapters/identity-provider')).discover(settings);
    const { issuer, domains, redirectUri } = settings;
    return fine(
      `${issuer} answers, for ${domains.join(', ')}. Its redirect URI is ${redirectUri}. Passwords are ${passwords}`,
    );
  });
}
