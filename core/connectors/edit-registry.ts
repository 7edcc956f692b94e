import { Document, isMap, isNode, isScalar, parseDocument, visit } from 'yaml';
import type { Registry } from './connector';

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

function asBlock(added: Registry, indent: number): string {
  const document = new Document(added, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list): void {
      list.flow = true;
    },
  });
  return document.toString(STYLE).replace(/^(?=.)/gm, ' '.repeat(indent));
}

function inserted(text: string, end: number, block: string): string {
  const lineEnd = end === 0 || text[end - 1] === '\n' ? end : text.indexOf('\n', end) + 1 || text.length;
  const before = text.slice(0, lineEnd).replace(/(?<=[^\n])$/, '\n');
  return before + block + text.slice(lineEnd);
}

function withEntries(text: string, added: Registry): string {
  const document: Document = parseDocument(text);
  const root = document.contents;
  const column = (offset: number): number => offset - (text.lastIndexOf('\n', offset - 1) + 1);
  if (root === null || (isScalar(root) && root.source === ''))
    return inserted(text, text.length, asBlock({ connectors: added }, 0));
  if (isMap(root) && !root.flow && root.range) {
    const section = root.items.find(({ key }) => isScalar(key) && key.value === 'connectors');
    const { key, value } = section ?? {};
    const indent = column(root.range[0]);
    if (!section)
      return inserted(text, /^\.\.\./m.exec(text)?.index ?? text.length, asBlock({ connectors: added }, indent));
    if (isMap(value) && !value.flow && value.range)
      return inserted(text, value.range[1], asBlock(added, column(value.range[0])));
    if (isScalar(key) && key.range && isScalar(value) && value.source === '') {
      return inserted(text, key.range[1], asBlock(added, indent + 2));
    }
  }
  if (!isMap(root)) document.contents = document.createNode({});
  const section = document.get('connectors', true);
  if (!isMap(section) || section.items.length === 0) {
    const commentBefore = isNode(section) ? section.comment : null;
    document.set('connectors', Object.assign(document.createNode({}), { commentBefore }));
  }
  for (const [name, connector] of Object.entries(added)) document.setIn(['connectors', name], connector);
  return document.toString(STYLE);
}

/** `skillgauge.yaml` with further connectors. Lines are only added, unless the section is written in braces. */
export function addToRegistry(text: string, added: Registry): string {
  const edited = withEntries(text.replace(/\r\n?/g, '\n'), added);
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}
