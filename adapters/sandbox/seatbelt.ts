import type { Launch } from './supervisor';
import type { Visibility } from './visible-paths';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const SYSTEM_FILES = [
  '/System',
  '/Library/Apple',
  '/Library/Developer',
  '/Library/Fonts',
  '/Library/Frameworks',
  '/Applications/Xcode.app',
  '/private/etc/ssl',
  '/private/var/db/timezone',
  '/private/var/select',
  '/dev',
];
const SERVICES = ['system.opendirectoryd.libinfo', 'system.logger', 'logd', 'trustd.agent', 'bsd.dirhelper'];

const under = (paths: string[]): string => paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');

/**
 * macOS has no namespaces, so the trial's `root` is a real folder and `ports` are real ones on loopback. Of the rules
 * that match, the last counts.
 */
export function seatbelt({ system, programs, hidden, masked }: Visibility, root: string, ports: number[]): Launch {
  const profile = [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read file-read-metadata pseudo-tty ipc-posix-sem ipc-posix-shm)',
    '(allow signal process-info* (target same-sandbox))',
    `(allow mach-lookup ${SERVICES.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`,
    `(allow file-read* (literal "/") ${under([...system, ...SYSTEM_FILES])})`,
    `(deny file-read-data ${under(hidden)})`,
    `(allow file-read* ${under([...programs, root])})`,
    ...masked.map((file) => `(deny file-read-data ${under([file])})`),
    `(allow file-write* ${under([root, '/dev/fd'])})`,
    '(allow file-write* file-ioctl (regex #"^/dev/(null|zero|ptmx|stdout|stderr|dtracehelper)$"))',
    ...ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`),
  ];
  return { command: [SANDBOX_EXEC, '-p', profile.join('\n')] };
}
