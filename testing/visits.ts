import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';

export const ORDERS_SKILL = `---
name: orders
description: Looks up orders.
---

Call GET https://shop.example/order/{id} and report its total.
`;

interface Visit {
  order: number;
  day?: number;
  path?: string;
  result?: string;
}

/** The three model calls in which an agent loads a skill, looks an order up and answers, as a gateway would see them. */
export function lookupVisit({
  order,
  day = 1,
  path = 'orders',
  result = 'HTTP 200\n{"total":4250}',
}: Visit): CaptureRecord[] {
  const request = { url: `https://shop.example/${path}/${order}`, headers: { 'x-shop': 'north' } };
  const messages = [
    user(`What is the total of order ${order}?`),
    callsTool(`call_skill_${order}`, 'read_skill', { name: 'orders' }),
    toolResult(`call_skill_${order}`, ORDERS_SKILL),
    callsTool(`call_order_${order}`, 'http_request', request),
    toolResult(`call_order_${order}`, result),
    assistant(result.startsWith('HTTP 200') ? 'It is 4250.' : 'I could not find it.'),
  ];
  return [1, 3, 5].map((at, step) =>
    chatRecord({
      history: messages.slice(0, at),
      reply: messages[at],
      timestamp: `2026-03-0${day}T09:00:0${step}Z`,
      cost_usd: 0.01,
    }),
  );
}
