// What a model is told of `run_code`, and how its code finds and names tools.
import { closestWord } from '@/core/closest-word';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { RUN_CODE } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import { findTools } from './defer-tools';
import { briefSignature, fullSignature, nameOnServer, serverPath, toolPath } from './signatures';
import type { ToolSpec } from './tool-source';

/** In characters, of the list of tools that goes with every model call. */
const LISTING_LENGTH = 3000;
const MOST_DESCRIBED = 8;

// Some providers and clients refuse or cut a long description of a tool, so the list of tools is in its parameter's.
const DESCRIPTION = `Runs JavaScript that calls the tools of MCP servers: \`await tools.<server>.<tool>({...})\`, or \`tools.server["tool-name"]({...})\`. A call gives the type in its signature (JSON.parse a string that holds JSON), and throws if the tool fails.
You see only what the code returns or logs with console.log. So chain calls, use Promise.all, and filter or count in the code. To learn the format of a large result, return its start.
\`return await searchTools("what you want to do, or tools' names")\` gives full signatures with descriptions. Use it if you are unsure of a tool.
Standard JavaScript only: no import, require, fetch, files or locales. Variables are not kept between runs.`;

/** The most that fits of a server's tools: their signatures, else their names, else the first of those. */
function describeServer(server: string, tools: ToolSpec[], room: number): string {
  const signatures = `${serverPath(server)}:\n${tools.map((tool) => `  ${briefSignature(tool)}`).join('\n')}`;
  if (signatures.length <= room) return signatures;
  const start = `${serverPath(server)} (${plural(tools.length, 'tool')}; get signatures with searchTools)`;
  let left = room - start.length;
  const names = tools.map(nameOnServer).filter((name) => {
    left -= name.length + 2;
    return left >= 0;
  });
  return names.length === 0 ? start : `${start}: ${names.join(', ')}${names.length < tools.length ? ', …' : ''}`;
}

function listing(tools: ToolSpec[]): string {
  const servers = [...groupBy(tools, ({ connector }) => connector ?? '')].sort((a, b) => a[1].length - b[1].length);
  let left = LISTING_LENGTH;
  // A small server leaves the rest of its share to the larger ones.
  const parts = servers.map(([server, own], index) => {
    const part = describeServer(server, own, left / (servers.length - index));
    left -= part.length;
    return part;
  });
  return parts.join('\n');
}

export function runCodeTool(tools: ToolSpec[]): ToolSpec {
  const code = { type: 'string', description: `The body of an async function. It can call:\n${listing(tools)}` };
  return {
    name: RUN_CODE,
    description: DESCRIPTION,
    input_schema: { type: 'object', properties: { code }, required: ['code'] },
    connector: null,
  };
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** A model writes `get_sum` or `getSum` for `get-sum`, which is as good unless two names differ only so. */
function meant(typed: string, known: string[]): string | undefined {
  const alike = known.filter((name) => letters(name) === letters(typed));
  return known.find((name) => name === typed) ?? (alike.length === 1 ? alike[0] : undefined);
}

function serversOf(tools: ToolSpec[]): string[] {
  return [...new Set(tools.map(({ connector }) => connector ?? ''))];
}

/** The tool that `tools.<server>.<name>` stands for, or why there is none. */
export function resolveTool(tools: ToolSpec[], server: string, name: string): ToolSpec | string {
  const servers = serversOf(tools);
  const found = meant(server, servers);
  if (found === undefined) {
    return `There is no ${serverPath(excerpt(server, 100))}. The servers are ${servers.map(serverPath).join(', ')}.`;
  }
  const own = tools.filter(({ connector }) => connector === found);
  const names = own.map(nameOnServer);
  const wanted = meant(name, names);
  const tool = own.find((each) => nameOnServer(each) === wanted) ?? own.find((each) => each.name === name);
  if (tool) return tool;
  const closest = closestWord(name, names);
  const near = own.find((each) => nameOnServer(each) === closest);
  const advice = near ? `Did you mean ${toolPath(near)}?` : `searchTools(${JSON.stringify(found)}) lists its tools.`;
  return `${serverPath(found)} has no tool "${excerpt(name, 100)}". ${advice}`;
}

/** The answer of `searchTools`. */
export function describeTools(tools: ToolSpec[], query: string): string {
  const servers = serversOf(tools);
  if (query.trim() === '') return listing(tools);
  const server = meant(query.trim().replace(/^tools\./, ''), servers);
  const own = tools.filter(({ connector }) => connector === server);
  if (server !== undefined && own.length > MOST_DESCRIBED) return describeServer(server, own, 4 * LISTING_LENGTH);
  // In a path such as `tools.files.read`, only the last part tells tools apart.
  const words = query.replace(/\btools(?:\.[\w$]+(?=[.[])|\[[^\]]*\])/g, ' ');
  const listed = tools.map((tool) => ({ ...tool, name: nameOnServer(tool) }));
  const hits = server === undefined ? findTools(words, listed) : own;
  if (hits.length === 0) return `No tool matches. Try other words, or one of: ${servers.join(', ')}.`;
  return hits.map(fullSignature).join('\n\n');
}
