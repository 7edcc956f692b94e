const NEEDS_LOGIN = 'the server needs a login';

/** `target` is a connector's name or a server's URL. */
export function loginCommand(target: string): string {
  return `skillgauge mcp login ${/^[\w.:/-]+$/.test(target) ? target : `'${target.replaceAll("'", '%27')}'`}`;
}

export function loginProblem(target: string, detail: string = ''): string {
  return `${NEEDS_LOGIN}${detail}. Run \`${loginCommand(target)}\`.`;
}

export function isLoginProblem(problem: string | null): boolean {
  return problem?.startsWith(NEEDS_LOGIN) === true;
}

/** A connector that brings this header is never given a login's token. */
export function hasAuthorization(headers: Record<string, string> = {}): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
}
