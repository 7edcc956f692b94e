import { benchmarkJsonSchema } from '@/core/benchmarks/benchmark-json-schema';
import { SETTINGS_FILE } from '@/core/settings/settings';

export const STARTER_BENCHMARK = 'benchmark.yaml';

/** The example in `skills/` that has a script. It needs a sandbox, so the demo goes without it. */
export const SCRIPT_EXAMPLE = 'csv-totals';
/** The skill in `skills/` with which a coding agent uses Skillgauge. It is no part of the demo either. */
export const OWN_SKILL = 'skillgauge';
const SETTINGS = `# All of this is optional. The providers openai, anthropic and gemini are built in.
#
# model: local/my-model # for files that name none, such as an evals.json
# providers:
#   local: { base_url: "http://127.0.0.1:11434/v1" }
# prices: # USD per million tokens
#   my-model: { input: 0.5, output: 1.5 }
# connectors: # MCP servers, which a benchmark lists by name
#   files: { command: npx, args: ["@modelcontextprotocol/server-filesystem", "."] }
`;

const modelText = (model: string): string => (/^[\w./@-]+$/.test(model) ? model : JSON.stringify(model));

const SKILL = `---
name: order-status
description: Looks up an order by its number. Use when someone asks where an order is or when it will arrive.
---

# Order status

1. Call \`http_request\` with the url \`\${ORDERS_URL}/orders/<number>\`.
2. Answer in one sentence, with the order's status and its carrier.
3. On HTTP 404, say that the order was not found. Do not guess.
`;

const benchmark = (model: string): string => `# yaml-language-server: $schema=./benchmark.schema.json
project: starter
model: ${modelText(model)} # or provider/name
system_prompt: You help a shop's customers. Load a skill with \`read_skill\` before you act.

skills:
  - name: order-status
    path: ./skills/order-status/SKILL.md
    env: [ORDERS_URL]

# These stand in for the orders API. To test against a real one, delete them and set ORDERS_URL.
mocks:
  - tool: http_request
    contains: /orders/1042
    result: { number: 1042, status: shipped, carrier: DHL }
  - tool: http_request
    status: 404
    result: { error: not found }

prompts:
  - id: shipped-order
    text: Where is my order 1042?
    asserts:
      - { type: skill_loaded, skill: order-status }
      - { type: tool_called, tool: http_request, times: 1 }
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: DHL }

  - id: unrelated-question
    text: What is 12 times 12?
    asserts:
      - { type: tool_not_called, tool: http_request }
      - { type: response_contains, value: 144 }
`;

/** A workspace whose benchmark needs nothing but a model: path → text. */
export function starterFiles(model: string): Record<string, string> {
  return {
    [SETTINGS_FILE]: SETTINGS,
    'skills/order-status/SKILL.md': SKILL,
    [STARTER_BENCHMARK]: benchmark(model),
    'benchmark.schema.json': benchmarkJsonSchema(),
  };
}

/** The benchmark of `SCRIPT_EXAMPLE`, on another model. */
export function withModel(text: string, model: string): string {
  return text.replace(/^model: .*/m, () => `model: ${modelText(model)}`);
}
