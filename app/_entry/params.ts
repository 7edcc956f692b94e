import { createLoader, parseAsString } from 'nuqs/server';

const text = parseAsString.withDefault('');

export const loadEntryParams = createLoader({ token: text, next: text, link: text });
