export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export const THEME_COOKIE = 'skillgauge_theme';
export const ZONE_COOKIE = 'skillgauge_zone';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Kept in a cookie so that the server's first paint already follows it. */
export function rememberPreference(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP, which a team's server may use
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
