import clsx from 'clsx';
import { Download, LoaderCircle } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { LinkLoading } from './loading-bar';

const VARIANTS = {
  primary: 'bg-ink text-surface shadow-xs hover:bg-ink/85',
  secondary: 'border border-line-strong bg-surface shadow-xs hover:bg-subtle',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'bg-bad text-surface shadow-xs hover:bg-bad/90',
} as const;

const SIZES = { md: 'h-8 px-3', sm: 'h-7 px-2 text-xs [&_svg]:size-3.5', icon: 'size-7' } as const;

interface Look {
  variant?: keyof typeof VARIANTS;
  /** An `icon` button needs an `aria-label`. */
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonClass({ variant = 'secondary', size = 'md', className }: Look = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    'transition-colors disabled:pointer-events-none disabled:opacity-45',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

type ButtonProps = Look & ComponentProps<'button'> & { icon?: ReactNode; busy?: boolean };

export function Button({ variant, size, className, icon, busy, disabled, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={buttonClass({ variant, size, className })} disabled={disabled || busy} {...rest}>
      {busy && <LoaderCircle className="animate-spin" />}
      {icon}
      {children}
    </button>
  );
}

type ButtonLinkProps = Look & ComponentProps<typeof Link> & { icon?: ReactNode };

export function ButtonLink({ variant, size, className, icon, children, ...rest }: ButtonLinkProps): ReactNode {
  return (
    <Link prefetch={false} className={buttonClass({ variant, size, className })} {...rest}>
      {icon}
      {children}
      <LinkLoading />
    </Link>
  );
}

export function DownloadLink({ size, children, ...rest }: ComponentProps<'a'> & { size?: 'sm' }): ReactNode {
  return (
    <a download className={buttonClass({ size })} {...rest}>
      <Download />
      {children}
    </a>
  );
}

type ShowMoreProps = ButtonProps & { left: string };

/** Ends a list or a text that is cut short. `left` is what remains, such as "12 rows". */
export function ShowMore({ left, ...button }: ShowMoreProps): ReactNode {
  return (
    <Button variant="ghost" size="sm" {...button}>
      Show more ({left} left)
    </Button>
  );
}
