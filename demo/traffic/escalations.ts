import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { type Random, seededRandom } from '@/demo/random';
import { MODELS, PROVIDER } from '@/demo/story/settings';

const DAYS = 30;
const SYSTEM_TOKENS = 2600;

const LOOKUPS = [
  { tool: 'mcp__tickets__get_ticket', question: 'What is the state of ticket', answer: 'It waits for the carrier.' },
  { tool: 'mcp__policies__search', question: 'Which policy covers ticket', answer: 'The policy on lost parcels.' },
];

/** A question, one MCP call and the answer. The second call finds the first one's prompt in the cache. */
function escalation(time: number, random: Random): CaptureRecord[] {
  const { tool, question, answer } = random.pick(LOOKUPS);
  const [ticket, id] = [random.between(1000, 9999), random.hex(12)];
  const call = { id, type: 'function', function: { name: tool, arguments: JSON.stringify({ ticket }) } };
  const messages = [
    { role: 'user', content: `${question} ${ticket}?` },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: id, content: JSON.stringify({ ticket, summary: answer }) },
    { role: 'assistant', content: answer },
  ];
  const user = random.pick(['early-shift', 'late-shift']);
  return [0, 1].map((turn) => ({
    id: `sample-${id}-${turn}`,
    timestamp: new Date(time + turn * 900).toISOString(),
    duration_ms: 700,
    team: 'support',
    project: 'escalations',
    user,
    session: `sample-${id}`,
    provider: PROVIDER,
    model: MODELS.medium,
    request: { model: MODELS.medium, messages: messages.slice(0, 2 * turn + 1) },
    response: { choices: [{ message: messages[2 * turn + 1], finish_reason: turn ? 'stop' : 'tool_calls' }] },
    usage: { input_tokens: SYSTEM_TOKENS + turn * 60, cache_read_tokens: turn * SYSTEM_TOKENS, output_tokens: 40 },
  }));
}

/** A month of scripted conversations that name their user and call MCP servers. */
export function escalations(now: number): CaptureRecord[] {
  const random = seededRandom(2);
  const starts = Array.from({ length: 2 * DAYS }, (_, place) => now - 60_000 - (place * DAY_MS) / 2);
  return starts.flatMap((time) => escalation(time, random));
}
