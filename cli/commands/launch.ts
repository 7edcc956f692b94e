import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { checkFixedUrl, clientRoute } from '@/adapters/clients/client-route';
import { prepareClient, runClient } from '@/adapters/clients/launch-client';
import { serverKey } from '@/adapters/env';
import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { isInstalled } from '@/adapters/mcp/check-connector';
import { outboundFetch } from '@/adapters/outbound';
import { addExamples } from '@/cli/options';
import { note } from '@/cli/output';
import { skippedLine } from '@/cli/reporters/connectors';
import { serverAccess } from '@/cli/server-access';
import { localUrl } from '@/cli/serving/listen';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { CLIENTS, type Client } from '@/core/connectors/clients/client';
import { SkillgaugeError } from '@/core/errors';
import { asNumber, asObject, asText, type JsonObject } from '@/core/json';
import { DEFAULT_HOST } from '@/core/ports';
import { webUrl } from '@/core/tools/request-policy';
import { connectorsForLaunch } from '@/services/connectors/export-connectors';

const STATUS_TIMEOUT_MS = 5000;

interface GatewayChoice {
  gateway?: string;
  server?: string;
}

interface FoundGateway {
  url: string;
  /** Set only if the gateway was started for this launch. */
  close?(): Promise<void>;
}

function statusAt(url: string, headers: Record<string, string>): Promise<JsonObject> {
  return outboundFetch(url, { headers, redirect: 'error', signal: AbortSignal.timeout(STATUS_TIMEOUT_MS) })
    .then((response) => response.json())
    .then(asObject, () => asObject(null));
}

/** How many model calls the gateway has taken since it started; null if it does not say. */
async function billedCalls(url: string, headers: Record<string, string>): Promise<number | null> {
  return asNumber((await statusAt(url, headers)).calls);
}

/** Null if a gateway there takes calls with these headers. */
async function problemAt(url: string, headers: Record<string, string>): Promise<string | null> {
  const body = await statusAt(url, headers);
  if (body.service === 'skillgauge-gateway') return null;
  return asText(asObject(body.error).message) ?? 'No gateway answers there. Start one with `skillgauge serve`.';
}

/** The gateway that was asked for, else one that runs on this data folder if it `mayShare` that, else a new one. */
async function findGateway(
  { gateway, server }: GatewayChoice,
  headers: Record<string, string>,
  mayShare: boolean,
): Promise<FoundGateway> {
  if (gateway !== undefined) {
    const problem = webUrl(gateway) ? await problemAt(gateway, headers) : 'Give a URL such as http://127.0.0.1:4701.';
    if (problem !== null) throw new SkillgaugeError('unavailable', `--gateway ${gateway}: ${problem}`);
    return { url: gateway.replace(/\/+$/, '') };
  }
  const access = server === undefined ? undefined : serverAccess(server);
  for (const port of access || !mayShare ? [] : gatewayPorts('shared')) {
    const url = localUrl(DEFAULT_HOST, port);
    if ((await problemAt(url, headers)) === null) return { url };
  }
  const { startGateway } = await import('@/gateway/start-gateway');
  // It ends with this client, so no other launch may come to rely on it.
  const own = await startGateway({ host: DEFAULT_HOST, port: 0, server: access, report: note, shared: false });
  return { url: localUrl(DEFAULT_HOST, own.port), close: own.close };
}

const LABELS = ['team', 'project', 'user'] as const;

const NEEDS: Record<Client, { package: string; key?: string }> = {
  claude: { package: '@anthropic-ai/claude-code' },
  codex: { package: '@openai/codex', key: 'OPENAI_API_KEY' },
  gemini: { package: '@google/gemini-cli', key: 'GEMINI_API_KEY' },
};

type Options = GatewayChoice & Partial<Record<(typeof LABELS)[number], string>>;

function headerText(text: string): string {
  if (/^[ -~]+$/.test(text) && !text.includes(',')) return text.trim();
  throw new InvalidArgumentError('It is sent as a header: use plain ASCII, with no comma.');
}

function headersFor(options: Options): Record<string, string> {
  const key = options.gateway === undefined ? undefined : serverKey();
  const given = [...LABELS.map((label) => [label, options[label]]), ['key', key]];
  return Object.fromEntries(given.flatMap(([name, value]) => (value ? [[`x-skillgauge-${name}`, value]] : [])));
}

async function launch(client: Client, args: string[], options: Options): Promise<void> {
  const needs = NEEDS[client];
  if (!isInstalled(client, process.cwd())) {
    const advice = `Install it with: npm i -g ${needs.package}`;
    throw new SkillgaugeError('not_found', `"${client}" is not on the PATH. ${advice}`);
  }
  const { servers, skipped, env, notes, close } = await connectorsForLaunch(LOCAL_ACTOR, client);
  const headers = headersFor(options);
  const route = clientRoute(client, args, Object.keys(headers).length > 0);
  // A gateway that is running may lead to another region than the client's.
  if (route.region) process.env.AWS_REGION = route.region;
  const gateway = await findGateway(options, headers, route.provider !== 'bedrock' || route.fixed !== undefined);
  try {
    checkFixedUrl(client, route, gateway.url);
    const callsBefore = await billedCalls(gateway.url, headers);
    const prepared = prepareClient(client, { gateway: gateway.url, route, headers, servers, args });
    const left = [...skipped, ...(prepared.skipped ?? [])];
    const attached = Object.keys(servers).filter((name) => !left.some((other) => other.name === name));
    note(`Gateway     ${gateway.url}${gateway.close ? ' (started for this launch)' : ''}`);
    note(`Connectors  ${attached.join(', ') || 'none'}`);
    for (const connector of left) note(skippedLine(connector));
    for (const line of notes) note(line);
    if (route.notice) note(route.notice);
    if (needs.key && !process.env[needs.key])
      note(`${needs.key} is not set. Through the gateway, ${client} needs that key.`);
    if (!gateway.close && process.env[route.url_variable]?.startsWith(gateway.url) === false) {
      note(`Calls go to that gateway's provider, whatever ${route.url_variable} says in this shell.`);
    }
    const running = runClient(client, [...prepared.args, ...args], { ...env, ...prepared.env });
    process.exitCode = await running.finally(prepared.cleanUp);
    if (callsBefore !== null && callsBefore === (await billedCalls(gateway.url, headers)))
      note(
        `No model call passed the gateway, so nothing was captured. If ${client} made one, a setting or a policy sent it elsewhere.`,
      );
  } finally {
    await Promise.all([gateway.close?.(), close()]);
  }
}

export function define(command: Command): void {
  command
    .addArgument(new Argument('<client>', 'the agent to start').choices(CLIENTS))
    .argument('[args...]', "the client's own arguments, after --")
    .option('--gateway <url>', 'the gateway to use, with the key in SKILLGAUGE_KEY if it needs one')
    .addOption(
      new Option('--server <url>', "send captures to a team's server, with the key in SKILLGAUGE_KEY").conflicts(
        'gateway',
      ),
    )
    .action(launch);
  for (const label of LABELS)
    command.option(`--${label} <name>`, `the ${label} that its captures belong to`, headerText);
  addExamples(command, ['launch claude', 'launch codex --project shop -- exec "Fix the failing test"']);
}
