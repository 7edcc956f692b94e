import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';

/** Where a value stands in the file. For a mapping's entry, that is where its key stands. */
export interface Place {
  offset: number;
  /** A scalar as it was typed. */
  typed?: string;
  /** Where an unquoted scalar ends. For an entry with no value, where its key ends. */
  plain_end?: number;
  children: Map<string, Place>;
}

/** Built only once something may be amiss, since a correct file needs no positions. */
export function mapSource(text: string, events: readonly Event[]): Place {
  const anchors = new Map<string, Place>();
  let next = 1;

  function readNode(): Place {
    const event = events[next++];
    const place: Place = { offset: 0, children: new Map() };
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return place;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return anchors.get(anchor) ?? place;
    if (anchor) anchors.set(anchor, place);
    if (event.type === EVENT_ID.SCALAR) {
      if (event.style === SCALAR_STYLE.PLAIN) place.plain_end = event.valueEnd;
      return Object.assign(place, { offset: event.valueStart, typed: getScalarValue(text, event) });
    }
    place.offset = event.start;
    while (next < events.length && events[next]?.type !== EVENT_ID.POP) {
      const node = readNode();
      if (event.type === EVENT_ID.SEQUENCE) place.children.set(String(place.children.size), node);
      else {
        const value = readNode();
        const plain_end = value.offset < 0 ? node.plain_end : value.plain_end;
        place.children.set(node.typed ?? '', { ...value, offset: node.offset, plain_end });
      }
    }
    next++;
    return place;
  }

  return readNode();
}

function childOf(place: Place, key: string): Place | undefined {
  const merged = place.children.get('<<');
  if (place.children.has(key) || !merged) return place.children.get(key);
  const sources = merged.children.has('0') ? [...merged.children.values()] : [merged];
  return sources.map((source) => childOf(source, key)).find(Boolean);
}

/** The place of `path`, or of as much of it as the file has. */
export function placeOf(root: Place, path: readonly PropertyKey[]): Place {
  let place = root;
  for (const key of path) {
    const child = childOf(place, String(key));
    if (!child) break;
    // An empty list item has no position of its own.
    place = child.offset < 0 ? { ...child, offset: place.offset } : child;
  }
  return place;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split(/\r\n?|\n/).length;
}
