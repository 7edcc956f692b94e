import { expect, test } from 'vitest';
import { isDerivedId } from './opening-words';
import { defaultPromptId } from './prompt-schema';

test('an id that was derived from the text is told from one that was given', () => {
  for (const text of ['How many products do we list?', '¿Dónde está?']) {
    expect(isDerivedId(defaultPromptId([text]), text)).toBe(true);
    expect(isDerivedId('order-100345', text)).toBe(false);
  }
});

test('an id holds nothing of a secret, and outlasts its rotation', () => {
  const ask = (key) => [`Use ${key} to list orders`, `Again with ${key}`];
  const id = defaultPromptId(ask('sk-proj-Zq81LmW4xT7vB2nK9dHs5RfY'));
  expect(id).toMatch(/^use-redacted-to-list-orders-[\da-f]{6}$/);
  expect(defaultPromptId(ask('ghp_a1B2c3D4e5F6g7H8i9J0k1L2'))).toBe(id);
  expect(isDerivedId(id, 'Use [REDACTED] to list orders')).toBe(true);
  expect(defaultPromptId(['postgres://app:hunter2@db is down'])).not.toContain('hunter2');
});

test('the id of a prompt with no secret is what stored runs have', () => {
  expect(defaultPromptId(['How many  products do we list?'])).toBe('how-many-products-do-we-77c03c');
});
