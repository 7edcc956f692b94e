import { headers } from 'next/headers';
import { publicUrl } from '@/adapters/env';

/** The address at which the viewer's own machine reaches this server. */
export async function viewerOrigin(): Promise<string> {
  return publicUrl() ?? new URL(`http://${(await headers()).get('host')}`).origin;
}
