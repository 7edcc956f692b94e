import { packagePath } from '@/adapters/package-files';
import type { Connector } from '@/core/connectors/connector';
import type { CaptureRecord } from '@/core/records/record';
import { callsTool, chatRecord, user } from './chat-records';

export const TICKET_TOOLS: string = packagePath('adapters/mcp/fixtures/ticket-tools.json');

/** A real stdio server that offers the tools of a saved list. */
export function listedServer(list: string = TICKET_TOOLS): Connector {
  return { command: process.execPath, args: [packagePath('adapters/mcp/fixtures/listed-server.mjs'), list] };
}

/** Three sessions that each list, read and update a ticket, as Claude Code names those tools. */
export function ticketTraffic(): CaptureRecord[] {
  return [1, 2, 3].flatMap((session) =>
    ['list_tickets', 'get_ticket', 'update_ticket'].map((tool, step) =>
      chatRecord({
        session: `desk-${session}`,
        timestamp: `2026-03-0${session}T10:0${step}:00Z`,
        history: [user(`Step ${step} of ${session}`)],
        reply: callsTool(`call-${session}-${step}`, `mcp__desk__${tool}`),
      }),
    ),
  );
}
