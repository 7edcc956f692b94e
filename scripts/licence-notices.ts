import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface LockedPackage {
  version: string;
  license?: string;
  dev?: boolean;
  devOptional?: boolean;
  /** Set for a native program, which is never bundled. */
  os?: string[];
}

const NOTICE_FILE = /^(?:licen[cs]e|copying|notice|third.party)/i;

function noticeOf(folder: string, { version, license }: LockedPackage): string {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  const texts = files.map(({ name }) => readFileSync(join(folder, name), 'utf8').trim());
  const source = manifest.repository?.url ?? manifest.repository ?? manifest.homepage ?? 'its package';
  const author = manifest.author?.name ?? manifest.author ?? 'its authors';
  const heading = `${manifest.name} ${version} (${license ?? 'see below'})`;
  return [heading, ...(texts.length > 0 ? texts : [`By ${author}. It comes with no licence file: see ${source}`])].join(
    '\n\n',
  );
}

/** The licence of every library that the build can hold: the dependencies, and all that they depend on. */
export function licenceNotices(): string {
  const packages: Record<string, LockedPackage> = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages;
  const notices = Object.entries(packages)
    .filter(([folder, { dev, devOptional, os }]) => folder !== '' && !dev && !devOptional && !os && existsSync(folder))
    .map(([folder, locked]) => noticeOf(folder, locked));
  return `${['Skillgauge is built with these libraries.', ...new Set(notices)].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}
