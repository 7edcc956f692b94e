import type { Command } from 'commander';
import pc from 'picocolors';
import { gatewayPorts } from '@/adapters/files/gateway-ports';
import { addExamples, portNumber } from '@/cli/options';
import { EXIT, report, safeText, setExitCode } from '@/cli/output';
import { checkPort } from '@/cli/serving/listen';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { plural } from '@/core/format/number';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST, DEFAULT_WEB_PORT } from '@/core/ports';
import { type Check, type CheckResult, failure, fine, warning } from '@/core/system/check';
import { dashboardUrl } from '@/services/dashboard-address';
import { diagnose } from '@/services/system/doctor/diagnose';

const MARKS: Record<Check['status'], string> = {
  ok: pc.green('ok  '),
  warn: pc.yellow('warn'),
  fail: pc.red('FAIL'),
  skipped: pc.dim('skip'),
};

function describeChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const newLine = `\n${' '.repeat(width + 8)}`;
  const lines = checks.map(({ name, status, detail, fix }) => {
    const text = safeText(fix ? `${detail}\nFix: ${fix}` : detail).replaceAll('\n', newLine);
    return `${MARKS[status]}  ${name.padEnd(width)}  ${text}`;
  });
  const count = (wanted: Check['status']): number => checks.filter(({ status }) => status === wanted).length;
  const verdict = count('fail') > 0 ? `${plural(count('fail'), 'check')} failed` : 'Skillgauge is ready';
  const warnings = count('warn') > 0 ? `, with ${plural(count('warn'), 'warning')}` : '';
  return `${lines.join('\n')}\n\n${verdict}${warnings}.`;
}

interface Options {
  host: string;
  port?: number;
  proxyPort?: number;
}

/** A default port that is taken is only a warning, since the server may be meant to run on another. */
async function checkPorts({ host, port, proxyPort }: Options): Promise<Check[]> {
  const dashboard = await dashboardUrl().then(
    (url) => Number(new URL(url).port),
    () => null,
  );
  const gateways = await Promise.resolve()
    .then(() => gatewayPorts())
    .catch((): number[] => []);
  const ours = gateways.length > 0 ? [dashboard, ...gateways] : [];
  async function checkOne(given: number | undefined, usual: number, option: string): Promise<CheckResult> {
    const wanted = given ?? usual;
    try {
      await checkPort(host, wanted, option);
      return fine(`${wanted} is free`);
    } catch (error) {
      if (ours.includes(wanted)) return fine(`${wanted} is in use by this Skillgauge`);
      const fix = `Unless it is this Skillgauge that listens there, give \`serve\` another ${option}.`;
      return (given === undefined ? warning : failure)(messageOf(error), fix);
    }
  }
  return [
    { name: 'Dashboard port', ...(await checkOne(port, DEFAULT_WEB_PORT, '--port')) },
    { name: 'Gateway port', ...(await checkOne(proxyPort, DEFAULT_GATEWAY_PORT, '--proxy-port')) },
  ];
}

export function define(command: Command): void {
  command
    .option('--port <port>', `the dashboard's port to check (default: ${DEFAULT_WEB_PORT})`, portNumber)
    .option('--proxy-port <port>', `the gateway's port to check (default: ${DEFAULT_GATEWAY_PORT})`, portNumber)
    .option('--host <host>', 'the address to check them on', DEFAULT_HOST)
    .action(async (options: Options) => {
      const checks = [...(await diagnose(LOCAL_ACTOR)), ...(await checkPorts(options))];
      const ok = checks.every(({ status }) => status !== 'fail');
      report({ ok, checks }, () => describeChecks(checks));
      if (!ok) setExitCode(EXIT.checkFailed);
    });
  addExamples(command, ['doctor', 'doctor --workspace ~/agents --port 8080 --json']);
}
