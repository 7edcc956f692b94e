import type { Command } from 'commander';
import { portNumber } from '@/cli/options';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST, DEFAULT_WEB_PORT } from '@/core/ports';
import { addStatusOptions } from './status-server';

export function addWebOptions(command: Command): Command {
  return addStatusOptions(command)
    .option('--port <port>', 'port of the dashboard and the API; 0 takes any free one', portNumber, DEFAULT_WEB_PORT)
    .option('--host <host>', 'address to listen on', DEFAULT_HOST);
}

export function addServeOptions(command: Command): Command {
  return addWebOptions(command).option('--proxy-port <port>', 'port of the gateway', portNumber, DEFAULT_GATEWAY_PORT);
}
