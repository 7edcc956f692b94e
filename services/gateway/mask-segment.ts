import type { ServerAccess } from '@/adapters/server/call-server';
import { encodeFrame, type Frame } from '@/adapters/spool/frames';
import { readSegment, replaceSegment } from '@/adapters/spool/segment-files';
import { readUsageOnly, type UsageOnly } from '@/adapters/spool/spool-root';
import { callRecord } from '@/core/gateway/call-record';
import { cutDown } from '@/core/gateway/cut-bodies';
import type { RelayedCall } from '@/core/gateway/relayed-call';
import { tryParseJson } from '@/core/json';
import { maskSecrets } from '@/core/secrets/mask';
import { compress } from '@/core/storage/compress';
import { maskedJson } from '@/services/captures/masked-json';

async function maskedCall(call: RelayedCall, { request, response }: Frame, known: UsageOnly): Promise<string> {
  const { record } = await callRecord(call, request, response);
  const team = (known.admin && record.team) || known.team;
  try {
    return maskedJson(record, team, known.usage_only);
  } catch {
    return maskedJson(cutDown(record), team, known.usage_only);
  }
}

async function maskedFrame(frame: Frame, known: UsageOnly): Promise<Buffer[]> {
  const call = tryParseJson(frame.facts) as RelayedCall | undefined;
  if (!call) return encodeFrame(frame.facts, [], []);
  const json = await maskedCall(call, frame, known).catch(() => null);
  const bodiless = { ...call, request: {}, response: {} };
  // A call whose bodies cannot be read is kept without them.
  if (json === null) return encodeFrame(maskSecrets(JSON.stringify(bodiless)), [], []);
  // Compressed, so that masking does not take the spool past its limit.
  return encodeFrame(maskSecrets(JSON.stringify({ labels: call.labels, masked: true })), [compress(json)], []);
}

/**
 * Rewrites a segment that has to wait: each call as the capture that will be stored, masked, and without content if its
 * team was last known to keep usage only.
 */
export async function maskSegment(path: string, server: ServerAccess | undefined): Promise<void> {
  const [{ frames, damagedBytes }, known] = await Promise.all([readSegment(path), readUsageOnly(server)]);
  if (frames.length + damagedBytes === 0) return;
  const pieces: Buffer[] = [];
  for (const frame of frames) pieces.push(...(await maskedFrame(frame, known)));
  // What was torn is blanked, and still reported when the segment is delivered.
  await replaceSegment(path, [...pieces, Buffer.alloc(damagedBytes)]);
}
