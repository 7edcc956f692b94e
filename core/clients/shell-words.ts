const PIECE = /'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)/gs;
const TOKEN =
  /#[^\n]*|(?<redirect>\d?(?:<<[<-]?|>>|[<>]&?)|&>>?)|(?<end>[;&|()\n])|(?<word>(?:[^\s'"\\;&|<>()]+|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.)+)/gs;

/** Outside quotes a backslash before a letter is kept, since it is part of a Windows path. */
function unquote(word: string): string {
  return word.replace(PIECE, (whole, single?: string, double?: string, escaped = '') => {
    return (
      single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? (/[\w.]/.test(escaped) ? whole : escaped.replace('\n', ''))
    );
  });
}

export interface SimpleCommand {
  /** Unquoted, with variables left as they were written. A file after `<` is among them. */
  words: string[];
  /** Its output goes to a file. */
  writes: boolean;
}

/** The commands of a shell script, far enough read to tell which program gets which files. */
export function simpleCommands(script: string): SimpleCommand[] {
  const tokens = new RegExp(TOKEN);
  const commands: SimpleCommand[] = [];
  let command: SimpleCommand = { words: [], writes: false };
  let redirect: string | undefined;
  let documentEnd: string | undefined;
  for (let token = tokens.exec(script); token; token = tokens.exec(script)) {
    const { word, end, redirect: next } = token.groups ?? {};
    if (word && (!redirect || redirect === '<')) command.words.push(unquote(word));
    else if (word && (redirect === '<<' || redirect === '<<-')) documentEnd = unquote(word);
    else if (word) command.writes ||= /^[1&]?>>?$/.test(redirect ?? '');
    redirect = next;
    if (!end) continue;
    commands.push(command);
    command = { words: [], writes: false };
    if (end !== '\n' || documentEnd === undefined) continue;
    const close = script.indexOf(`\n${documentEnd}\n`, tokens.lastIndex - 1);
    tokens.lastIndex = close < 0 ? script.length : close + documentEnd.length + 1;
    documentEnd = undefined;
  }
  return [...commands, command].filter(({ words }) => words.length > 0);
}

/** The script of `bash -c SCRIPT`, or else the words as one line. */
export function scriptOf(words: unknown[]): string {
  return /^-(?:l?c|Command)$/.test(String(words.at(-2))) && words.length <= 5 ? String(words.at(-1)) : words.join(' ');
}
