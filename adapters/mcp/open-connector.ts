import type { Client, Tool } from '@modelcontextprotocol/client';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { isObject } from '@/core/json';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import { failedCall, type ToolOutcome, type ToolSource } from '@/core/tools/tool-source';
import { type Connection, connectClient, isOutage, type ServerPlace } from './connect-client';
import { resultText } from './result-text';

const MAX_PAGES = 1000;
/** `npx` may have to download a server first. */
const START_TIMEOUT_MS = 60_000;
/** The caller's signal is a call's time-out, so the SDK's own must never come first. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type ConnectorPlan = ServerPlace & { name: string; timeout_ms?: number };

export async function openConnector(plan: ConnectorPlan, redact: Redact): Promise<ToolSource> {
  const { name, timeout_ms = START_TIMEOUT_MS } = plan;
  const hide = (text: string): string => errorRedactor(plan.endpoint)(redact(text));
  let connection: Connection | undefined;
  try {
    connection = await connectClient(name, plan, timeout_ms);
    const { client, redact: hideTokens } = connection;
    const hideValues = (text: string): string => redact(hideTokens(text));
    return sourceOf(plan, connection, redactJson(await listTools(client), hideValues), hideValues, hide);
  } catch (error) {
    const reason = (await connection?.explain(error)) ?? messageOf(error);
    await connection?.close();
    throw new SkillgaugeError(
      'unavailable',
      `The connector "${name}" could not be opened: ${excerpt(hide(reason), 1000)}`,
    );
  }
}

async function listTools(client: Client): Promise<Tool[]> {
  if (client.getServerCapabilities()?.tools === undefined) return [];
  const tools = new Map<string, Tool>();
  const followed = new Set<string | undefined>();
  // An empty cursor is a cursor like any other. The list ends with none, or with one that has been followed.
  for (let cursor: string | undefined; !followed.has(cursor); ) {
    if (followed.add(cursor).size > MAX_PAGES) throw new Error(`its list of tools has over ${MAX_PAGES} pages`);
    const page = await client.request({ method: 'tools/list', params: { cursor } });
    for (const tool of page.tools) tools.set(tool.name, tool);
    cursor = page.nextCursor;
  }
  return [...tools.values()];
}

function sourceOf(
  plan: ConnectorPlan,
  { client, explain, close, redact: hideTokens }: Connection,
  tools: Tool[],
  redact: Redact,
  hide: Redact,
): ToolSource {
  const connector = plan.name;
  // With its output schema, the SDK would refuse a result that strays from it, though a model could still read that.
  const definitions = new Map(tools.map(({ outputSchema: _, ...tool }) => [tool.name, tool]));
  return {
    tools: tools.map(({ name, description = '', inputSchema, outputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
      ...(outputSchema && { output_schema: outputSchema }),
      connector,
    })),
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      const fields = args ?? {};
      if (!isObject(fields)) return failedCall('The arguments are not valid. Send a JSON object.');
      // The call that ends a server may be at fault, and so may a trial that has a server to itself.
      const wasGone = client.transport === undefined && !('server' in plan);
      try {
        const options = { signal, timeout: LONGEST_TIMER_MS, toolDefinition: definitions.get(name) };
        const reply = await client.callTool({ name, arguments: fields }, options);
        const result = hideTokens(resultText(reply));
        if (!reply.isError) return { result, error: null, structured: redactJson(reply.structuredContent, redact) };
        return result.trim() === '' ? failedCall(`${name} failed without saying why.`) : { result, error: result };
      } catch (error) {
        const reason = hide(await explain(error));
        if (!wasGone && !isOutage(error)) return failedCall(reason);
        return { ...failedCall(`The connector "${connector}" cannot be used: ${reason}`), outage: true };
      }
    },
    isReadOnly: (name: string): boolean => definitions.get(name)?.annotations?.readOnlyHint === true,
    close,
  };
}
