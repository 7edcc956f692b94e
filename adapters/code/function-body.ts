import { type Expression, type Program, parse, type Super } from 'acorn';
import { messageOf } from '@/core/errors';
import { excerpt } from '@/core/text';

const FENCED = /^\s*```[\w-]*[^\S\n]*(\n[\s\S]*?)```\s*$/;
const NO_MODULES = 'There are no modules to import or export. Use `tools`, and return the result.';

function parseBody(code: string): Program {
  const anywhere = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
  return parse(code, { ecmaVersion: 'latest', allowImportExportEverywhere: true, ...anywhere });
}

function lineOf(code: string, line: number): string {
  return `line ${line}: ${excerpt(code.split('\n')[line - 1] ?? '', 160)}`;
}

/** An error's message with the line of the code that it is about, if that is known. */
export function withLine(message: string, code: string, line: number | undefined): string {
  return line === undefined ? message : `${message}\n  at ${lineOf(code, line)}`;
}

/** Models that are shown typed signatures tend to write types too. */
async function parseWithoutTypes(code: string): Promise<[string, Program]> {
  try {
    return [code, parseBody(code)];
  } catch {
    const plain = (await import('./strip-types')).stripTypes(code);
    return [plain, parseBody(plain)];
  }
}

function isFunction({ type }: Expression | Super): boolean {
  return type === 'ArrowFunctionExpression' || type === 'FunctionExpression';
}

/** Such as `main()`, `(async () => {…})()` or either with `.catch(…)`. */
function callsOwnFunction(node: Expression | Super): boolean {
  if (node.type !== 'CallExpression') return false;
  const { callee } = node;
  if (callee.type === 'MemberExpression') return callsOwnFunction(callee.object);
  return isFunction(callee) || (callee.type === 'Identifier' && callee.name !== 'setTimeout');
}

/** Code that is a whole function, or ends by calling one, is meant to give that function's result. A tool's is never added. */
function withResult(code: string, { body }: Program): string {
  const last = body.findLast(({ type }) => type !== 'EmptyStatement');
  if (last?.type === 'FunctionDeclaration' && body.length === 1) return `${code}\nreturn ${last.id.name}();`;
  if (last?.type !== 'ExpressionStatement') return code;
  const { expression, start, end } = last;
  const call = expression.type === 'AwaitExpression' ? expression.argument : expression;
  const isCall = callsOwnFunction(call);
  if (!isCall && !isFunction(expression)) return code;
  const text = code.slice(start, end).replace(/;$/, '');
  return `${code.slice(0, start)};return (${text})${isCall ? '' : '()'};${code.slice(end)}`;
}

/** What a model sent as code, as the body of a function with the same line numbers. Throws with the line of a syntax error. */
export async function functionBody(sent: string): Promise<string> {
  const given = FENCED.exec(sent)?.[1] ?? sent;
  const [code, program] = await parseWithoutTypes(given).catch((error: { loc?: { line: number } }) => {
    throw new Error(withLine(`SyntaxError: ${messageOf(error).replace(/ \(\d+:\d+\)$/, '')}`, sent, error.loc?.line));
  });
  if (program.body.some(({ type }) => /^(?:Import|Export)/.test(type))) throw new Error(NO_MODULES);
  return withResult(code, program);
}
