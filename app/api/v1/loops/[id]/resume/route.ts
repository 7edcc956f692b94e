import { apiRoute } from '@/app/_server/api-route';
import { resumeLoop } from '@/services/loops/queue-loop';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => resumeLoop(actor, params.id));
