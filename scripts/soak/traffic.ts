import { setTimeout as delay } from 'node:timers/promises';
import type { Member } from './fleet';
import { replyFor, requestFor, type Usage } from './provider';
import type { Random } from './random';

export const TRIALS_A_RUN = 24;
const LINES_AN_UPLOAD = 50;
const PATIENCE_MS = 60_000;

export interface Call extends Usage {
  gateway: Member;
  sent_at: number;
  ended_at: number;
  /** The client had the whole reply. */
  answered: boolean;
}

/** What the script itself saw, by the name that each capture carries as its session. */
export interface Ledger {
  calls: Map<string, Call>;
  lines: Map<string, Usage>;
  runs: string[];
  repeated_uploads: number;
}

export interface Traffic {
  ledger: Ledger;
  key: string;
  over: AbortSignal;
}

function someUsage(random: Random): Usage {
  return { input: random(50, 3000), output: random(1, 500) };
}

/** The text of a successful answer, else null. */
async function post(url: string, headers: Record<string, string>, body: string): Promise<string | null> {
  try {
    const response = await fetch(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(PATIENCE_MS) });
    const text = await response.text();
    return response.ok ? text : null;
  } catch {
    return null;
  }
}

export async function sendCalls(
  { ledger, over }: Traffic,
  gateway: Member,
  client: number,
  random: Random,
): Promise<void> {
  for (let count = 0; !over.aborted; count++) {
    const [name, usage, sent_at] = [`call-${client}-${count}`, someUsage(random), Date.now()];
    const headers = {
      'content-type': 'application/json',
      'x-skillgauge-team': 'gateway',
      'x-skillgauge-session': name,
    };
    const body = JSON.stringify(requestFor(name, usage, random(0, 1) === 1));
    const answered = (await post(`${gateway.url}/mock/chat/completions`, headers, body)) !== null;
    ledger.calls.set(name, { ...usage, gateway, sent_at, ended_at: Date.now(), answered });
    await delay(random(20, 100));
  }
}

/** An upload that gets no answer is sent again until it does, as its sender is meant to. */
export async function sendUploads({ ledger, key, over }: Traffic, webs: Member[], random: Random): Promise<void> {
  for (let turn = 0; !over.aborted; turn++) {
    const lines = Array.from({ length: LINES_AN_UPLOAD }, () => {
      const [name, usage] = [`line-${ledger.lines.size}`, someUsage(random)];
      ledger.lines.set(name, usage);
      return JSON.stringify({ id: name, session: name, request: requestFor(name, usage), response: replyFor(usage) });
    });
    const giveUpAt = Date.now() + 2 * PATIENCE_MS;
    const send = (): Promise<string | null> =>
      post(
        `${webs[turn % webs.length]?.url}/api/v1/captures?team=uploads`,
        { authorization: `Bearer ${key}` },
        lines.join('\n'),
      );
    for (; (await send()) === null; turn++) {
      if (Date.now() > giveUpAt) return console.error('No dashboard has taken an upload for two minutes.');
      ledger.repeated_uploads += 1;
      await delay(250);
    }
    await delay(random(500, 1500));
  }
}

export async function queueRuns({ ledger, key, over }: Traffic, webs: Member[], random: Random): Promise<void> {
  for (let turn = 0; !over.aborted; turn++) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const answer = await post(
      `${webs[turn % webs.length]?.url}/api/v1/runs`,
      headers,
      '{"benchmark":"benchmark.yaml"}',
    );
    if (answer !== null) ledger.runs.push(JSON.parse(answer).id);
    await delay(random(2000, 6000));
  }
}
