'use client';

import { Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Segmented } from '@/components/ui/segmented';
import { rememberPreference, THEME_COOKIE, THEMES, type Theme } from './preferences';

const OPTIONS = [
  { value: 'system', label: 'System theme', icon: <Monitor /> },
  { value: 'light', label: 'Light theme', icon: <Sun /> },
  { value: 'dark', label: 'Dark theme', icon: <Moon /> },
] as const;

export function ThemeToggle(): ReactNode {
  const [theme, setTheme] = useState<Theme>();
  useEffect(() => setTheme(THEMES.find((name) => name === document.documentElement.dataset.theme)), []);

  function choose(next: Theme): void {
    document.documentElement.dataset.theme = next;
    rememberPreference(THEME_COOKIE, next);
    setTheme(next);
  }

  return <Segmented label="Theme" options={OPTIONS} value={theme} onChange={choose} />;
}
