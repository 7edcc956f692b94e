'use client';

import { Check, Copy } from 'lucide-react';
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import { Button } from './button';

/** The Clipboard API exists only on HTTPS and loopback, and a team's server may be on neither. */
export async function copyText(text: string, beside: HTMLElement): Promise<void> {
  if (window.isSecureContext) return navigator.clipboard.writeText(text);
  const field = Object.assign(document.createElement('textarea'), { value: text, className: 'sr-only' });
  beside.after(field);
  field.select();
  document.execCommand('copy');
  field.remove();
  beside.focus();
}

/** Give `text` as a function where it is costly to build. */
export function CopyButton({ text, label = 'Copy' }: { text: string | (() => string); label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(event: MouseEvent<HTMLElement>): Promise<void> {
    await copyText(typeof text === 'string' ? text : text(), event.currentTarget);
    setCopied(true);
  }

  return (
    <Button variant="ghost" size="icon" aria-label={copied ? 'Copied' : label} title={label} onClick={copy}>
      {copied ? <Check className="size-3.5 text-good" /> : <Copy className="size-3.5" />}
    </Button>
  );
}
