import { createHash, randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { startUpstream } from './upstream';

export interface OAuthServer {
  /** Of the MCP server. Its authorization server is on another port. */
  url: string;
  /** What a test may change at any time. */
  rules: {
    denies: boolean;
    /** A client that is registered already. Where there is one, no other may register. */
    client?: { id: string; secret: string; redirect: string };
    expires_in?: number;
    /** The status with which the token endpoint fails. */
    outage?: number;
    /** How long it takes to answer. */
    delay_ms?: number;
    /** The scope that every request needs. */
    scope: string;
  };
  /** Every token that was ever given out. */
  issued: string[];
  refreshes: number;
  /** Every request to the authorization server. */
  requests: IncomingMessage[];
  expireAccessTokens(): void;
  revokeAll(): void;
  close(): Promise<unknown>;
}

function json(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Its one tool repeats the token that it was called with, as a careless server might. */
function whoamiServer(authorization: string): McpServer {
  const server = new McpServer({ name: 'private', version: '1' });
  server.registerTool('whoami', { annotations: { readOnlyHint: true } }, () => ({
    content: [{ type: 'text', text: `called whoami with ${authorization}` }],
    structuredContent: { result: `called whoami with ${authorization}` },
  }));
  return server;
}

/**
 * An MCP server behind a strict OAuth server. That checks PKCE, the client, the redirect URL and the resource. A refresh
 * token is good once, and using it again ends the whole login. Its login page approves at once.
 */
export async function startOAuthServer(legacy: 'stateless' | 'reject' = 'stateless'): Promise<OAuthServer> {
  const [resource, issuer] = await Promise.all([startUpstream(), startUpstream()]);
  const redirects = new Map<string, string>();
  const codes = new Map<string, URLSearchParams>();
  // Each token with its scope.
  const [access, refresh] = [new Map<string, string>(), new Map<string, string>()];
  const self: OAuthServer = {
    url: `${resource.url}/mcp`,
    rules: { denies: false, expires_in: 3600, scope: 'read' },
    issued: [],
    refreshes: 0,
    requests: issuer.requests,
    expireAccessTokens: () => access.clear(),
    revokeAll: () => [access, refresh].forEach((tokens) => void tokens.clear()),
    close: () => Promise.all([resource.close(), issuer.close()]),
  };
  const { rules } = self;

  resource.answer = (request, response) => {
    if (request.url === '/about')
      return json(response, 200, { resource: self.url, authorization_servers: [issuer.url] });
    const { authorization = '' } = request.headers;
    const scope = access.get(authorization.replace('Bearer ', ''));
    if (request.url === '/mcp' && scope?.split(' ').includes(rules.scope))
      return toNodeHandler(createMcpHandler(() => whoamiServer(authorization), { legacy }))(request, response);
    const error = scope === undefined ? 'invalid_token' : 'insufficient_scope';
    const challenge = `Bearer error="${error}", scope="${rules.scope}", resource_metadata="${resource.url}/about"`;
    return response.writeHead(scope === undefined ? 401 : 403, { 'www-authenticate': challenge }).end();
  };

  function authorize(query: URLSearchParams, response: ServerResponse): void {
    const id = query.get('client_id') ?? '';
    const redirect = id === rules.client?.id ? rules.client.redirect : redirects.get(id);
    if (redirect !== query.get('redirect_uri') || query.get('code_challenge_method') !== 'S256')
      return void response.writeHead(400).end();
    const code = randomBytes(16).toString('hex');
    codes.set(code, query);
    const answer = new URLSearchParams({ state: query.get('state') ?? '', iss: issuer.url });
    answer.set(rules.denies ? 'error' : 'code', rules.denies ? 'access_denied' : code);
    response.writeHead(302, { location: `${redirect}?${answer}` }).end();
  }

  /** The scope that a request for tokens has a right to. */
  function grantedScope(form: URLSearchParams): string | undefined {
    if (form.get('grant_type') === 'refresh_token') {
      self.refreshes++;
      const token = form.get('refresh_token') ?? '';
      const scope = refresh.get(token);
      if (!refresh.delete(token)) self.revokeAll();
      return scope;
    }
    const asked = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    const matches =
      asked?.get('code_challenge') === challenge && asked.get('redirect_uri') === form.get('redirect_uri');
    return matches ? (asked.get('scope') ?? '') : undefined;
  }

  issuer.answer = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', issuer.url);
    const body = await text(request);
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json(response, 200, {
        issuer: issuer.url,
        authorization_endpoint: `${issuer.url}/oauth/authorize`,
        token_endpoint: `${issuer.url}/oauth/token`,
        revocation_endpoint: `${issuer.url}/oauth/revoke`,
        registration_endpoint: rules.client ? undefined : `${issuer.url}/oauth/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['none', 'client_secret_basic'],
        authorization_response_iss_parameter_supported: true,
      });
    }
    if (pathname === '/oauth/register') {
      const [client_id, client] = [randomBytes(8).toString('hex'), JSON.parse(body)];
      redirects.set(client_id, client.redirect_uris[0]);
      return json(response, 201, { ...client, client_id });
    }
    if (pathname === '/oauth/authorize') return authorize(searchParams, response);
    const form = new URLSearchParams(body);
    const basic = rules.client && `Basic ${btoa(`${rules.client.id}:${rules.client.secret}`)}`;
    if (basic ? request.headers.authorization !== basic : !redirects.has(form.get('client_id') ?? ''))
      return json(response, 401, { error: 'invalid_client' });
    if (pathname === '/oauth/revoke') {
      if (refresh.has(form.get('token') ?? '')) self.revokeAll();
      return json(response, 200, {});
    }
    await setTimeout(rules.delay_ms ?? 0);
    if (rules.outage) return json(response, rules.outage, { error: 'temporarily_unavailable' });
    if (form.get('resource') !== self.url) return json(response, 400, { error: 'invalid_target' });
    const scope = grantedScope(form);
    if (scope === undefined) return json(response, 400, { error: 'invalid_grant' });
    // As long as the JWTs of some providers.
    const [access_token, refresh_token] = [randomBytes(3000).toString('base64url'), randomBytes(24).toString('hex')];
    access.set(access_token, scope);
    refresh.set(refresh_token, scope);
    self.issued.push(access_token, refresh_token);
    return json(response, 200, { token_type: 'Bearer', access_token, refresh_token, expires_in: rules.expires_in });
  };
  return self;
}

/** The address to which the login page at `url` sends a browser. */
export async function callbackFrom(url: string): Promise<string> {
  return (await fetch(url, { redirect: 'manual' })).headers.get('location') ?? '';
}
