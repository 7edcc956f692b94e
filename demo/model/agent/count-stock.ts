import type { Conversation, Turn } from '@/demo/model/conversation';

const QUESTION = /^How many (\w+) does the warehouse hold\?$/;

interface Shelf {
  product: string;
  count: number;
}

/** Adds up the warehouse's shelves, in code if it may. Null for any other request. */
export function countStock({ prompts: [prompt = ''], steps, tools }: Conversation): Turn | null {
  const [, product] = QUESTION.exec(prompt) ?? [];
  if (product === undefined) return null;
  const last = steps.at(-1);
  const answer = (total: unknown): Turn => ({ text: `The warehouse holds ${total} ${product}.` });
  if (last?.result.startsWith('Error')) return { text: 'I could not read the shelves.' };
  if (last?.tool === 'run_code') return answer(last.result);
  if (last?.tool === 'list_shelves') {
    const shelves: Shelf[] = JSON.parse(last.result);
    return answer(shelves.reduce((total, shelf) => total + (shelf.product === product ? shelf.count : 0), 0));
  }
  if (tools.has('list_shelves')) return { tool: 'list_shelves', arguments: {} };
  if (!tools.has('run_code')) return last ? null : { tool: 'search_tools', arguments: { query: 'warehouse shelves' } };
  const code = [
    'const shelves = await tools.warehouse.list_shelves();',
    `const own = shelves.filter((shelf) => shelf.product === '${product}');`,
    'return own.reduce((total, shelf) => total + shelf.count, 0);',
  ];
  return { tool: 'run_code', arguments: { code: code.join('\n') } };
}
