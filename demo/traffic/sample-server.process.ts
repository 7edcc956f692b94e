// One of the made-up MCP servers, on stdio, so that the sample registry has something to dial. It only lists its tools.
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { splitToolName } from '@/core/context/tool-server';
import { sampleServerTools } from './sample-servers';

const name = process.argv[2] ?? '';
const tools = sampleServerTools(name).map(({ name, description, input_schema }) => ({
  name: splitToolName(name).tool,
  description,
  inputSchema: { ...input_schema, type: 'object' as const },
}));
const server = new Server({ name, version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools }));
await server.connect(new StdioServerTransport());
