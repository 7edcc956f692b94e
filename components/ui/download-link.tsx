import { Download } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { buttonClass } from './button';

export function DownloadLink({ size, children, ...rest }: ComponentProps<'a'> & { size?: 'sm' }): ReactNode {
  return (
    <a download className={buttonClass({ size })} {...rest}>
      <Download />
      {children}
    </a>
  );
}
