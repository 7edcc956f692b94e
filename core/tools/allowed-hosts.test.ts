import { expect, it } from 'vitest';
import { allowsHost } from './allowed-hosts';

it.each([
  ['example.com', 'http://example.com:8080/a', 'https://example.com.example.org'],
  ['Example.com:8080', 'https://example.com:8080', 'https://example.com'],
  ['example.com:443', 'https://example.com', 'http://example.com'],
  ['https://example.com/', 'https://example.com/a', 'http://example.com'],
  ['https://example.com', 'https://example.com:443', 'https://example.com:8443'],
  ['*.example.com', 'https://a.b.example.com', 'https://notexample.com'],
  ['[::1]:80', 'http://[::1]', 'http://[::1]:81'],
  ['bücher.example', 'https://xn--bcher-kva.example', 'https://bucher.example'],
])('%s allows %s and not %s', (entry, allowed, refused) => {
  expect([allowsHost(entry, new URL(allowed)), allowsHost(entry, new URL(refused))]).toEqual([true, false]);
});
