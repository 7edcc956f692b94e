import { z } from 'zod';
import { type Connector, connectorName, connectorSchema } from '@/core/connectors/connector';

export interface ConnectorEntry {
  name: string;
  /** Null for one that the workspace defines. */
  connector: Connector | null;
}

const definitions = z.record(connectorName, connectorSchema.nullable());

/** A list of the workspace's connectors, or a map like the workspace's own. A list may hold such maps too. */
export const connectorEntriesSchema = z
  .union([z.array(z.union([connectorName, definitions])), definitions])
  .transform((entries): ConnectorEntry[] =>
    [entries].flat().flatMap((entry) => {
      if (typeof entry === 'string') return { name: entry, connector: null };
      return Object.entries(entry).map(([name, connector]) => ({ name, connector }));
    }),
  )
  .superRefine((entries, context) => {
    const repeated = entries.find(({ name }, index) => entries.findIndex((other) => other.name === name) < index);
    if (repeated) context.addIssue({ code: 'custom', message: `"${repeated.name}" is listed twice; remove one` });
  });
