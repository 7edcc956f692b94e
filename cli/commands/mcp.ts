import { createInterface } from 'node:readline';
import { Argument, type Command } from 'commander';
import { addExamples } from '@/cli/options';
import { EXIT, note, report, safeText, setExitCode } from '@/cli/output';
import { describeAdditions, describeAudit, describeList, skippedLine } from '@/cli/reporters/connectors';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { CLIENTS, type Client } from '@/core/connectors/clients/client';
import { PRESETS } from '@/core/connectors/presets';
import { plural } from '@/core/format/number';
import { type Additions, addPresets, importConnectors } from '@/services/connectors/add-connectors';
import { exportConnectors } from '@/services/connectors/export-connectors';
import { listConnectors } from '@/services/connectors/list-connectors';

function reportAdditions(additions: Additions): void {
  report(additions, describeAdditions);
  if (additions.added.length + additions.unchanged.length === 0) setExitCode(EXIT.checkFailed);
}

async function audit(targets: string[], { all = false }: { all?: boolean }): Promise<void> {
  // Only this subcommand needs the database.
  await (await import('@/services/database')).startDatabase();
  const { auditConnectors } = await import('@/services/connectors/audit-connectors');
  report(await auditConnectors(LOCAL_ACTOR, targets), (result) => describeAudit(result, all));
}

function exportFor(client: Client, options: { out?: string; replace?: boolean }): void {
  const result = exportConnectors(LOCAL_ACTOR, client, options);
  for (const skipped of result.skipped) note(skippedLine(skipped));
  if (result.secrets.length > 0) {
    note(`Secrets in skillgauge.yaml were not copied. Set these to their values: ${result.secrets.join(', ')}`);
  }
  for (const { name, how } of result.logins)
    note(`${name} needs a login, and tokens are not exported. Log in with ${how}.`);
  const written = `Wrote ${plural(Object.keys(result.servers).length, 'server')} to ${options.out}`;
  report(result, () => safeText(options.out === undefined ? result.config.trimEnd() : written));
}

async function login(target: string, { browser }: { browser: boolean }): Promise<void> {
  const { logInToConnector } = await import('@/services/connectors/log-in');
  const result = await logInToConnector(LOCAL_ACTOR, target, {
    warn: note,
    async show(url, offer) {
      note(`To log in, open this address in a browser:\n\n${url}\n`);
      note(
        'If the browser is on another machine, it ends on a page that does not load. Paste the address of that page here.',
      );
      createInterface({ input: process.stdin }).on('line', (line) => {
        const problem = line.trim() === '' ? null : offer(line);
        if (problem !== null) note(problem);
      });
      if (browser) await (await import('@/adapters/open-browser')).openBrowser(url);
    },
  });
  report(result, ({ name, tools, reason }) =>
    safeText(`Logged in to ${name}${tools === null ? `, but ${reason}` : `, which has ${plural(tools, 'tool')}.`}`),
  );
  if (result.reason !== null) setExitCode(EXIT.checkFailed);
}

async function logout(target: string): Promise<void> {
  const { logOutOfConnector } = await import('@/services/connectors/log-in');
  report(await logOutOfConnector(LOCAL_ACTOR, target), ({ name, logged_out, revoked }) => {
    const kept = revoked ? '' : ' Its tokens are deleted here, but the server did not revoke them.';
    return safeText(logged_out ? `Logged out of ${name}.${kept}` : `There was no login to ${name}.`);
  });
}

export function define(command: Command): void {
  command
    .command('list')
    .description('Show which connectors can be reached now, and why not')
    .option('--no-dial', 'start nothing: only check variables, commands and folders')
    .action(async ({ dial }: { dial: boolean }) => report(await listConnectors(LOCAL_ACTOR, dial), describeList));
  command
    .command('add')
    .description('Add official servers to the registry')
    .argument('<preset...>', Object.keys(PRESETS).join(', '))
    .action((names: string[]) => reportAdditions(addPresets(LOCAL_ACTOR, names)));
  command
    .command('import')
    .description("Add the servers of a client's config to the registry, without their secrets")
    .argument('<file>', "Claude Code's .mcp.json or ~/.claude.json, Codex's config.toml or Gemini CLI's settings.json")
    .action((file: string) => reportAdditions(importConnectors(LOCAL_ACTOR, file)));
  command
    .command('login')
    .description('Log in to a remote server that uses OAuth')
    .argument('<connector>', "its name in the registry, or the server's URL")
    .option('--no-browser', 'only print the address to open')
    .action(login);
  command
    .command('logout')
    .description("Delete a server's tokens, and ask it to revoke them")
    .argument('<connector>', "its name in the registry, or the server's URL")
    .action(logout);
  command
    .command('audit')
    .description('Count tokens per tool, and find tools that could be merged')
    .argument('[target...]', "connectors' names, saved tool lists or servers' URLs (default: the registry)")
    .option('--all', 'show every tool and finding')
    .action(audit);
  command
    .command('export')
    .description('Translate the registry for a client')
    .addArgument(new Argument('<client>', 'whose format to write').choices(CLIENTS))
    .option('--out <file>', "merge it into the client's config, in place of printing it")
    .option('--replace', "overwrite that file's servers of the same name")
    .action(exportFor);
  addExamples(command, [
    'mcp list --no-dial',
    'mcp import ~/.codex/config.toml',
    'mcp add github playwright',
    'mcp login tracker',
    'mcp logout tracker',
    'mcp audit github saved-tools.json',
    'mcp export claude --out .mcp.json',
  ]);
}
