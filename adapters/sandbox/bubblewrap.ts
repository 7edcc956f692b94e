import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { isBelow } from '@/adapters/files/containment';
import { excerpt } from '@/core/text';
import type { Launch } from './supervisor';
import type { Visibility } from './visible-paths';

/** What stands in the way of a sandbox, and the command that removes it. */
export interface Obstacle {
  cause: string;
  remedy: string;
}

/** Root becomes this user, whom no account and no file of the machine belongs to. */
export const UNPRIVILEGED_UID = 60_999;

/** What programs need of /etc. The rest may hold passwords, or settings that would steer a client. */
const SETTINGS =
  /^(?:alternatives|ld\.so\..*|localtime|timezone|os-release|debian_version|mime\.types|magic|protocols|services|fonts|papersize|terminfo|xml|sgml|ca-certificates|crypto-policies|perl|python[\d.]*|matplotlibrc|R|java.*|ImageMagick.*|ghostscript|libreoffice|texmf|chromium\.d|groff|locale\.alias|shells|mono|asciidoc|octave|php\.d|libpaper\.d|paperspecs)$/;
/** Of a folder that may hold passwords, the parts that do not. */
const PARTS = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/ca-trust',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'pki/tls/openssl.cnf',
  'pki/java',
  'maven/m2.conf',
  'maven/logging',
  'dotnet/install_location',
];
/** What packages keep of themselves in /var, and the list of processors, by which libraries size their thread pools. */
const DATA = [
  '/var/cache/fontconfig',
  ...['libreoffice', 'texmf', 'ghostscript', 'gems', 'aspell', 'ghc', 'xml-core'].map((name) => `/var/lib/${name}`),
  '/sys/devices/system/cpu',
];
const WRITABLE = ['/tmp', '/var', '/var/tmp', '/run', '/run/postgresql'];

const INSTALLERS = {
  'apt-get': 'sudo apt-get install -y bubblewrap',
  dnf: 'sudo dnf install -y bubblewrap',
  pacman: 'sudo pacman -S bubblewrap',
  zypper: 'sudo zypper install bubblewrap',
  apk: 'sudo apk add bubblewrap',
};

const isRoot = (): boolean => process.getuid?.() === 0;

/** Which extensions each version loads. Its other settings may hold passwords. */
function phpExtensions(): string[] {
  const versions = existsSync('/etc/php') ? readdirSync('/etc/php') : [];
  return versions.flatMap((version) => [`php/${version}/mods-available`, `php/${version}/cli/conf.d`]);
}

function parentsOf(path: string): string[] {
  return dirname(path) === '/' ? [] : [...parentsOf(dirname(path)), dirname(path)];
}

/** Everything writable is one file system in memory, which has a size and vanishes with the last process. */
function optionsFor({ system, programs, hidden, masked }: Visibility, diskBytes: number): string[] {
  const settings = [...readdirSync('/etc').filter((name) => SETTINGS.test(name)), ...PARTS, ...phpExtensions()];
  const shared = [...system, ...settings.map((name) => `/etc/${name}`), ...DATA].filter(existsSync);
  const covered = hidden.filter((path) => system.some((folder) => isBelow(path, folder)));
  const isLink = (path: string): boolean => dirname(path) === '/' && lstatSync(path).isSymbolicLink();
  const made = new Set<string>();
  const bind = (path: string): string[] => [
    // bubblewrap would make these for their owner alone, who is not the trial's user under root.
    ...parentsOf(path)
      .filter((parent) => !made.has(parent) && made.add(parent))
      .flatMap((parent) => ['--perms', '0777', '--dir', parent]),
    ...(isLink(path) ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path]),
  ];
  const sized = (path: string): string[] => ['--perms', '1777', '--size', String(diskBytes), '--tmpfs', path];
  return [
    ...(isRoot() ? ['--cap-drop', 'ALL', '--cap-add', 'CAP_SETUID', '--cap-add', 'CAP_SETGID'] : ['--unshare-user']),
    ...['--unshare-pid', '--unshare-net', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
    ...['--die-with-parent', '--new-session', '--hostname', 'trial'],
    ...sized('/'),
    ...WRITABLE.flatMap((path) => ['--perms', '1777', '--dir', path]),
    ...['--symlink', '/run', '/var/run', '--proc', '/proc', '--dev', '/dev', ...sized('/dev/shm')],
    ...shared.flatMap(bind),
    ...covered.flatMap((path) =>
      lstatSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path],
    ),
    ...programs.flatMap(bind),
    ...masked.flatMap((file) => ['--ro-bind', '/dev/null', file]),
    ...['/dev', ...covered.filter((path) => lstatSync(path).isDirectory())].flatMap((path) => ['--remount-ro', path]),
  ];
}

/** The options go through a pipe, so that `ps` in the trial does not list this machine's paths. */
export function bubblewrap(visibility: Visibility, diskBytes: number): Launch {
  const options = optionsFor(visibility, diskBytes).join('\0');
  return { command: [which.sync('bwrap'), '--args', '4'], options: `${options}\0` };
}

function setting(name: string): string {
  const file = `/proc/sys/${name.replaceAll('.', '/')}`;
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
}

function remedyFor(errors: string): string {
  if (/Unknown option/.test(errors)) return 'Install bubblewrap 0.7 or newer.';
  const switches = [
    ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
    ['kernel.unprivileged_userns_clone', '0', '1'],
    ['user.max_user_namespaces', '0', '15000'],
  ];
  const [name, , value] = switches.find(([name = '', blocking]) => setting(name) === blocking) ?? [];
  if (name) return `Run: sudo sysctl -w ${name}=${value}`;
  return 'In a container, start it with: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined';
}

/** Starts an empty sandbox. Null if that works. */
export async function bubblewrapObstacle(visibility: Visibility): Promise<Obstacle | null> {
  const program = which.sync('bwrap', { nothrow: true });
  if (program === null) {
    const [, install] =
      Object.entries(INSTALLERS).find(([name]) => existsSync(`/usr/bin/${name}`) || existsSync(`/sbin/${name}`)) ?? [];
    return { cause: 'bubblewrap is not installed', remedy: install ? `Run: ${install}` : 'Install bubblewrap.' };
  }
  try {
    await promisify(execFile)(program, [...optionsFor(visibility, 2 ** 20), '/bin/sh', '-c', ':']);
    return null;
  } catch (error) {
    const { stderr = '', message } = error as Error & { stderr?: string };
    return { cause: `bubblewrap cannot start (${excerpt(stderr || message, 200)})`, remedy: remedyFor(stderr) };
  }
}
