// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a connector names a variable.
import { expect, test } from 'vitest';
import { settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import { addToRegistry } from './edit-registry';

const added = { desk: { command: 'desk', args: ['--port', '007', 'a: b'], env: { TOKEN: '${TOKEN}', ON: 'yes' } } };
const read = (text: string) => readYaml(text, 'skillgauge.yaml', settingsSchema);

test.each([
  '',
  '# Only a comment',
  'prices:\n  m: {input: 1.50,   output: 2}  # agreed price',
  '# Top\nconnectors:  # none yet\n  # old: {command: x}\n\nprices: {}\n',
  'connectors:\n    # First\n    one:\n        command: x # why\n        args:\n        - a\n\n# Prices\nprices: {}\n',
  'connectors:\r\n  one: { command: x } # why\r\nprices: {}\r\n',
  '---\nconnectors:\n  one: &one { command: x }\n  two: *one',
  '---\nprices: {}\n...\n',
])('every line of %j is kept, in its order', (text) => {
  const edited = addToRegistry(text, added);
  expect(read(edited)).toEqual({ ...read(text), connectors: { ...read(text).connectors, ...added } });
  const lines = text.split(/\r?\n/).filter(Boolean);
  expect(edited.split(text.includes('\r') ? '\r\n' : '\n').filter((line) => lines.includes(line))).toEqual(lines);
});

test.each([
  'connectors: {} # why\n',
  'connectors: ~ # why\n',
  '{"connectors": {"one": {"command": "x"}}} # why',
  '--- # why\n',
])('%j keeps its content and comment', (text) => {
  const edited = addToRegistry(text, added);
  expect(read(edited).connectors).toEqual({ ...read(text).connectors, ...added });
  expect(edited).toContain('# why');
});
