import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ClientSetup } from '@/core/agents/coding-client';
import { groupBy } from '@/core/group-by';
import type { ToolCall } from '@/core/records/capture';
import { timedCall } from '@/core/tools/timed-call';
import type { ToolSpec } from '@/core/tools/tool-source';
import type { TrialTools } from '@/core/tools/toolbox';

/** The server of the tools that belong to no connector. */
export const OTHER_TOOLS = 'tools';

/** A trial's tools as MCP servers, so that an agent's program gets the same mocks and guards as the built-in agent. */
export interface ToolServer {
  servers: ClientSetup['servers'];
  /** False if the request is not for one of `servers`. */
  handle(request: IncomingMessage, response: ServerResponse): boolean;
  /** The calls made since this was last asked, in the order in which they began. */
  takeCalls(): Promise<ToolCall[]>;
}

export function openToolServer(tools: TrialTools, offers: ToolSpec[], origin: string, signal: AbortSignal): ToolServer {
  const root = `/mcp/${randomUUID()}/`;
  // Clients refuse a dot in a server's name.
  const specs = groupBy(offers, ({ connector }) => (connector ?? OTHER_TOOLS).replaceAll('.', '-'));
  const calls: Promise<ToolCall>[] = [];

  async function answer(
    name: string,
    offered: ToolSpec[],
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const [{ Server, createMcpHandler, isLegacyRequest, WebStandardStreamableHTTPServerTransport }, { toNodeHandler }] =
      await Promise.all([import('@modelcontextprotocol/server'), import('@modelcontextprotocol/node')]);
    const server = new Server({ name, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: offered.map((tool) => ({
        name: tool.name,
        description: tool.description,
        inputSchema: { ...tool.input_schema, type: 'object' as const },
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params }) => {
      if (!offered.some((tool) => tool.name === params.name)) throw new Error(`There is no tool "${params.name}".`);
      const call = timedCall({ id: null, name: params.name, arguments: params.arguments ?? {} }, tools, signal);
      calls.push(call);
      const { result, error } = await call;
      return { content: [{ type: 'text', text: result ?? '' }], isError: error !== null };
    });
    async function fetch(sent: Request): Promise<Response> {
      if (!(await isLegacyRequest(sent))) return createMcpHandler(() => server).fetch(sent);
      // That handler would answer the older protocol with an event stream, which a user's own agent may not read.
      const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
      await server.connect(transport);
      return transport.handleRequest(sent);
    }
    response.on('close', () => void server.close());
    await toNodeHandler({ fetch })(request, response);
  }

  return {
    servers: [...specs].map(([name, own]) => ({
      name,
      url: origin + root + name,
      tools: own.map((tool) => tool.name),
    })),
    handle(request, response) {
      const name = request.url?.startsWith(root) ? request.url.slice(root.length) : '';
      const offered = specs.get(name);
      if (offered === undefined) return false;
      // With no session there is nothing for a client to listen to, or to end.
      if (request.method !== 'POST') response.writeHead(405, { allow: 'POST' }).end();
      else answer(name, offered, request, response).catch(() => response.destroy());
      return true;
    },
    takeCalls: () => Promise.all(calls.splice(0)),
  };
}
