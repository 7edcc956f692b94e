import { apiRoute } from '@/app/_server/api-route';
import { cancelLoop } from '@/services/loops/queue-loop';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => cancelLoop(actor, params.id));
