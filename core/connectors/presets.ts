import type { Connector } from './connector';
import { referenceTo } from './variables';

/** Servers that their makers publish. `mcp add` writes one into the registry, where it is an entry like any other. */
export const PRESETS: Readonly<Record<string, Connector>> = {
  filesystem: {
    command: 'npx',
    args: ['-y', '@modelcontextprotocol/server-filesystem', '.'],
    description: 'Reads and writes files',
  },
  github: {
    url: 'https://api.githubcopilot.com/mcp/',
    headers: { Authorization: `Bearer ${referenceTo('GITHUB_TOKEN')}` },
    load: 'deferred',
    description: 'Repositories, issues and pull requests',
  },
  notion: {
    command: 'npx',
    args: ['-y', '@notionhq/notion-mcp-server'],
    env: ['NOTION_TOKEN'],
    load: 'deferred',
    description: 'Notion pages and databases',
  },
  playwright: { command: 'npx', args: ['-y', '@playwright/mcp'], load: 'deferred', description: 'Drives a browser' },
  context7: { command: 'npx', args: ['-y', '@upstash/context7-mcp'], description: "Libraries' documentation" },
};
