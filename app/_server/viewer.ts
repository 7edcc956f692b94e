import { cookies } from 'next/headers';
import { THEME_COOKIE, THEMES, type Theme, ZONE_COOKIE } from '@/components/viewer/preferences';
import { isTimeZone } from '@/core/time/time';

export async function viewerTheme(): Promise<Theme> {
  const chosen = (await cookies()).get(THEME_COOKIE)?.value;
  return THEMES.find((theme) => theme === chosen) ?? 'system';
}

/** The browser's time zone; UTC on its very first request, after which it reports its own and the page refreshes. */
export async function viewerZone(): Promise<string> {
  const zone = (await cookies()).get(ZONE_COOKIE)?.value;
  return zone && isTimeZone(zone) ? zone : 'UTC';
}
