import { type CliOptions, type RunningCli, runCli, startCli } from './run-cli';
import { tempFolder } from './temp-folder';

export interface RunningServer extends RunningCli {
  url: string;
  gatewayUrl: string;
  signInUrl: string;
  home: string;
  workspace: string;
  /** Runs another command on the same data folder and workspace. */
  cli(args: string[], options?: CliOptions): ReturnType<typeof runCli>;
  createKey(team: string, role?: string): Promise<string>;
}

/** Starts the built `serve`, `start` or `demo` on free ports in a cleared environment. Needs `npm run build`. */
export async function startServe(
  options: CliOptions & { command?: 'serve' | 'demo' | 'start'; port?: number } = {},
): Promise<RunningServer> {
  const { command = 'serve', home = tempFolder(), cwd = tempFolder(), env, program, port = 0 } = options;
  const shared = { home, cwd, env, program, built: true };
  const server = startCli([command, '--port', String(port), '--proxy-port', '0'], shared);
  const [, signInUrl = '', url = '', gatewayUrl = ''] = await server.waitFor(
    /Sign in +(\S+)\s+Dashboard +(\S+)\s+Gateway +(\S+)\n/,
  );
  const cli: RunningServer['cli'] = (args, more) => runCli(args, { ...shared, ...more, env: { ...env, ...more?.env } });
  return {
    ...server,
    url,
    gatewayUrl,
    signInUrl,
    home,
    workspace: cwd,
    cli,
    createKey: async (team, role = 'member') =>
      (await cli(['keys', 'create', '--team', team, '--role', role, '--json'])).json().key,
  };
}
