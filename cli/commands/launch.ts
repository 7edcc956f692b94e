import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { checkFixedUrl, clientRoute } from '@/adapters/clients/client-route';
import { prepareClient } from '@/adapters/clients/prepare-client';
import { runClient } from '@/adapters/clients/run-client';
import { serverKey } from '@/adapters/env';
import { isInstalled } from '@/adapters/mcp/check-connector';
import { billedCalls, findGateway, type GatewayChoice } from '@/cli/launching/find-gateway';
import { addExamples } from '@/cli/options';
import { note } from '@/cli/output';
import { skippedLine } from '@/cli/reporters/connectors';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { CLIENTS, type Client } from '@/core/connectors/clients/client';
import { SkillgaugeError } from '@/core/errors';
import { connectorsForLaunch } from '@/services/connectors/export-connectors';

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
    throw new SkillgaugeError(
      'not_found',
      `"${client}" is not on the PATH. Install it with: npm i -g ${needs.package}`,
    );
  }
  const { servers, skipped, env } = connectorsForLaunch(LOCAL_ACTOR, client);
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
    await gateway.close?.();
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
