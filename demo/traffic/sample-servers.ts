import type { ToolSpec } from '@/core/tools/tool-source';

const THINGS: Record<string, string[]> = {
  wiki: ['page', 'space', 'comment', 'attachment'],
  calendar: ['event', 'reminder'],
};

const FIELDS = {
  id: 'The identifier, as a list or a search returned it',
  title: 'The title that people see, at most 200 characters',
  body: 'The content, in Markdown',
  owner: 'The email address of the person responsible',
  cursor: 'Where to continue, from the previous page of results',
};

/** The tools of a made-up MCP server that mirrors its REST API, endpoint by endpoint. */
export function sampleServerTools(server: string): ToolSpec[] {
  const properties = Object.fromEntries(
    Object.entries(FIELDS).map(([name, description]) => [name, { type: 'string', description }]),
  );
  return (THINGS[server] ?? []).flatMap((thing) =>
    ['list', 'get', 'create', 'update', 'delete'].map((verb) => ({
      name: `mcp__${server}__${verb}_${thing}`,
      description: `Calls the ${verb} endpoint for a ${thing} in the company ${server}, as the signed-in user.`,
      input_schema: { type: 'object', properties },
      connector: server,
    })),
  );
}
