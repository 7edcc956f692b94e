import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { TONE_FILL, TONE_ICON, TONE_TEXT, type Tone } from './tone';

type BadgeProps = ComponentProps<'span'> & {
  tone?: Tone;
  /** `true` for the tone's own icon. */
  icon?: ReactNode;
};

export function Badge({ tone = 'neutral', icon, className, children, ...rest }: BadgeProps): ReactNode {
  const ToneIcon = TONE_ICON[tone];
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 font-sans text-xs font-medium whitespace-nowrap [&_svg]:size-3 [&_svg]:stroke-2',
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...rest}
    >
      {icon === true ? <ToneIcon /> : icon}
      {children}
    </span>
  );
}
