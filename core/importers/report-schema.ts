import { z } from 'zod';

export const importReportSchema = z.object({
  imported: z.number(),
  duplicates: z.number(),
  rejected: z.array(z.object({ file: z.string(), line: z.number(), reason: z.string() })),
  /** All rejections, listed or not. */
  rejected_count: z.number(),
  /** Files in a folder that hold no captures, logs or traces. */
  passed_over: z.array(z.string()),
});
