import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { ConnectionParameters } from '@/core/settings/database-url';

/** What is used here of node-postgres's client. */
export type ClientClass = new (
  config: object,
) => {
  connection: EventEmitter & { stream: Socket };
};

function refusalOf(
  { require_auth, channel_binding }: ConnectionParameters,
  method: string,
  bound: boolean,
): string | null {
  if (channel_binding === 'require' && !bound) return 'channel_binding is require, but the server did not offer it';
  if (require_auth === undefined) return null;
  const methods = require_auth.split(',').map((name) => name.trim());
  const isAllowed = require_auth.includes('!') ? !methods.includes(`!${method}`) : methods.includes(method);
  return isAllowed ? null : `require_auth is ${require_auth}, but the server's method is ${method}`;
}

/**
 * Adds `require_auth` and `channel_binding=require`, which node-postgres lacks. If the server asks for a login method
 * that they forbid, the client disconnects before it sends the password.
 */
export function withCheckedLogin(Client: ClientClass, parameters: ConnectionParameters): ClientClass {
  return class extends Client {
    constructor(config: object) {
      super(config);
      const { connection } = this;
      let asked: string | undefined;
      let isProved = false;
      const hangUp = (reason: string | null): void => {
        if (reason === null) return;
        // `readyForQuery` may have arrived in the same packet, and the driver would take it for a successful login.
        connection.removeAllListeners('readyForQuery');
        connection.stream.destroy(new Error(reason));
      };
      const check = (method: string, bound = false): void => {
        asked = method;
        hangUp(refusalOf(parameters, method, bound));
      };
      connection
        .on('authenticationCleartextPassword', () => check('password'))
        .on('authenticationMD5Password', () => check('md5'))
        .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) =>
          check('scram-sha-256', mechanisms.includes('SCRAM-SHA-256-PLUS')),
        )
        .on('authenticationSASLFinal', () => {
          // node-postgres checks the signature in this message, but does not notice if none comes.
          isProved = true;
        })
        .on('authenticationOk', () => {
          if (asked === undefined) check('none');
          else if (asked === 'scram-sha-256' && !isProved)
            hangUp('the server did not prove that it knows the password');
        });
    }
  };
}
