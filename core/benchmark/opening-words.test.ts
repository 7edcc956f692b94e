import { expect, test } from 'vitest';
import { isDerivedId } from './opening-words';
import { defaultPromptId } from './prompt-schema';

test('an id that was derived from the text is told from one that was given', () => {
  for (const text of ['How many products do we list?', '¿Dónde está?']) {
    expect(isDerivedId(defaultPromptId([text]), text)).toBe(true);
    expect(isDerivedId('order-100345', text)).toBe(false);
  }
});
