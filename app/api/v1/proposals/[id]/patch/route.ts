import { apiRoute } from '@/app/_server/api-route';
import { SkillgaugeError } from '@/core/errors';
import { getProposal } from '@/services/proposals/get-proposal';

export const GET = apiRoute<{ id: string }>(async ({ actor, params }) => {
  const { id, skill, diff } = await getProposal(actor, params.id);
  if (diff === '') throw new SkillgaugeError('not_found', 'This proposal has no edit that could be applied.');
  const name = `${skill.replace(/[^\w-]+/g, '-')}-${id.slice(0, 8)}.patch`;
  const headers = {
    'content-type': 'text/x-diff; charset=utf-8',
    'content-disposition': `attachment; filename="${name}"`,
  };
  return new Response(diff, { headers });
});
