import { CLIENT_PROFILES } from '@/core/clients/profiles';

/** The coding agents' own ways, and a plain `server__tool` or `server.tool`. */
const PREFIXES = [
  ...CLIENT_PROFILES.flatMap(({ mcp_prefix }) => mcp_prefix ?? []),
  /^(.+?)__(?=.)/,
  /^(?!functions\b|default_api\b)([\w-]+)[./:](?=.)/,
];

/** Requests do not say which MCP server a tool belongs to, but clients put it in the name. */
export function splitToolName(name: string): { server: string | null; tool: string } {
  for (const prefix of PREFIXES) {
    const [whole, server] = prefix.exec(name) ?? [];
    if (whole && server) return { server, tool: name.slice(whole.length) };
  }
  return { server: null, tool: name };
}

export function serverOfTool(name: string): string | null {
  return splitToolName(name).server;
}
