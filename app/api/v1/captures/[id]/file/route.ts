import { posix } from 'node:path';
import { apiRoute } from '@/app/_server/api-route';
import { getTrialFile } from '@/services/captures/get-trial-work';

/** A model chose the name and the content, so a browser is never told that it is anything but bytes to save. */
export const GET = apiRoute<{ id: string }>(async ({ actor, params, query }) => {
  const { path, content } = await getTrialFile(actor, params.id, query);
  const name = posix.basename(path).replace(/[^\p{L}\p{M}\p{N} ._-]+/gu, '_');
  const plain = name.replace(/[^\w .-]/g, '_');
  const headers = {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename="${plain}"; filename*=UTF-8''${encodeURIComponent(name)}`,
  };
  return new Response(new Uint8Array(content), { headers });
});
