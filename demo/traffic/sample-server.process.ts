// One of the made-up MCP servers, on stdio, so that the sample registry has something to dial. It only lists its tools.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { splitToolName } from '@/core/context/tool-server';
import { sampleServerTools } from './sample-servers';

const name = process.argv[2] ?? '';
const tools = sampleServerTools(name).map(({ name, description, input_schema }) => ({
  name: splitToolName(name).tool,
  description,
  inputSchema: input_schema,
}));
const server = new Server({ name, version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
await server.connect(new StdioServerTransport());
