import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';

const LISTING = '<available_skills>\n- orders: Finds an order.\n- weather: Tells the weather.\n</available_skills>';

/** Four calls as a gateway sees them: `orders` is loaded, used and answered with, and then the user says thanks. */
export function skillConversation(
  number: number,
  result: string = 'HTTP 200 shipped',
  text: string = 'Call the API.',
): CaptureRecord[] {
  const history = [{ role: 'system', content: LISTING }, user(`Where is order ${number}?`)];
  const turns = [
    [callsTool(`a${number}`, 'read_skill', { name: 'orders' }), toolResult(`a${number}`, text)],
    [callsTool(`b${number}`, 'http_request'), toolResult(`b${number}`, result)],
    [assistant('Here it is.'), user('Thanks')],
    [assistant('Welcome.')],
  ];
  return turns.map(([reply], turn) =>
    chatRecord({
      history: [...history, ...turns.slice(0, turn).flat()],
      reply,
      timestamp: new Date(Date.UTC(2026, 0, 1, 0, number, turn)).toISOString(),
    }),
  );
}
