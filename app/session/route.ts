import { errorResponse } from '@/app/_server/api-route';
import { currentActor } from '@/app/_server/require-actor';
import { serverNotices } from '@/app/_server/server-notices';
import type { Viewer } from '@/components/viewer/viewer-watch';

async function answer(): Promise<Response> {
  const actor = await currentActor();
  const viewer: Viewer = { user_id: actor?.user_id ?? null, notices: JSON.stringify(await serverNotices(actor)) };
  return Response.json(viewer, { headers: { 'cache-control': 'no-store' } });
}

export function GET(): Promise<Response> {
  return answer().catch(errorResponse);
}
