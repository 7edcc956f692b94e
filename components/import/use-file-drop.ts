import { useEffect, useEffectEvent, useState } from 'react';
import { droppedSources, type Source } from './sources';

/** Makes the whole window take dropped files and folders. True while some are held over it. */
export function useFileDrop(onDrop: (sources: Source[]) => void): boolean {
  // Entering a child fires before leaving its parent, so the two are counted.
  const [depth, setDepth] = useState(0);

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'dragenter') setDepth((count) => count + 1);
    if (event.type === 'dragleave') setDepth((count) => Math.max(count - 1, 0));
    if (event.type !== 'drop') return;
    setDepth(0);
    void droppedSources(event.dataTransfer.items).then(onDrop);
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return depth > 0;
}
