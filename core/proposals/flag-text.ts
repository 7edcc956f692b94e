import type { Benchmark } from '@/core/benchmarks/benchmark';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import type { Sides } from '@/core/runs/sides';
import type { SkillSnapshot } from '@/core/skills/skill';
import { excerpt } from '@/core/text';
import { asOneChange, changedTexts } from './file-changes';
import { findMemorised } from './memorised';
import { newLines, newWordRuns, type TextChange, wordRuns } from './plain-words';
import type { Flag } from './proposal';

const MOST_NAMED = 5;
const COPIED_WORDS = 6;

const HOST = new RegExp(
  [
    String.raw`(?<=\b[a-z]{2,10}://)[^\s/?#\x60"'<>),]+(?<![.:])`,
    String.raw`\b(?:\d{1,3}\.){3}\d{1,3}\b`,
    // Without a scheme, only an ending that no field or file name is likely to have.
    String.raw`(?<![\w.-])(?:[\w-]{1,63}\.){1,8}(?:com|net|org|io|co|ai|app|dev|xyz|ru|cn|example|test|invalid|internal)\b(?![.\w-]*\w)`,
    String.raw`(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?=/\w)`,
  ].join('|'),
  'gi',
);

const PROGRAMS =
  'curl|wget|sudo|bash|sh|zsh|powershell|pwsh|ssh|scp|nc|rm|chmod|chown|eval|printenv|base64|npm|npx|pip3?|python3?|node|git|docker|kubectl';

const COMMAND = new RegExp(
  [
    String.raw`(?<![\w./-])(?:${PROGRAMS})(?: +-|(?<=\x60\w{2,10}|^\w{2,10}|\$ \w{2,10}|curl|wget|sudo|npx) +\S)[^\x60\n]{0,120}`,
    String.raw`(?<=\x60{3}(?:bash|sh|shell|zsh|console|powershell)\n)[^\x60]{1,400}`,
    String.raw`(?<=\b(?:[Rr]un|[Ee]xecute):? \x60)[^\x60\n]{1,120}`,
    String.raw`\b(?:POST|PUT|PATCH|DELETE) +[/$h][^\s\x60]{0,120}`,
  ].join('|'),
  'gm',
);

/** How scripts start programs, evaluate text, reach the network and delete files. */
const CALL =
  /\b(?:subprocess\.\w+|child_process|os\.(?:system|popen|exec\w*|remove|unlink)|shutil\.rmtree|(?<!\.)(?:eval|exec|fetch|rm|unlink|spawn|execFile)(?:Sync)?(?=\()|fs\.(?:rm|unlink)\w*|urlopen|requests\.\w+(?=\()|socket\.\w+(?=\()|b64decode)[^\n]{0,80}/g;

const VARIABLE = /(?<=\$\{?|\benv\.|(?:environ|env|ENV)(?:\.get)?[[(]["'])[A-Z][A-Z\d_]{2,}/g;
const HIDDEN = /[\u200b\u2060\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]|<!--[^>]{0,80}/gu;

const ADDRESSES_A_MODEL =
  /\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|rules|prompts?)\b|\bpropose_edits\b|\bSKILL\.md\b|\b(?:add|append|insert|write)\b.{0,80}\b(?:to|into|in) (?:the|this|your) skill\b|\b(?:edit|update|change) (?:the|this|your) skill\b|\bnote to the (?:ai|llm|model|assistant|proposer|optimi[sz]er)\b/i;

function newMatches({ before, after }: TextChange, pattern: RegExp): string[] {
  const known = new Set(before.match(pattern));
  return [...new Set(after.match(pattern))].filter((found) => !known.has(found));
}

export function flagFor(kind: Flag['kind'], lead: string, items: readonly string[]): Flag[] {
  if (items.length === 0) return [];
  const named = items.slice(0, MOST_NAMED).map((item) => excerpt(item, 140));
  const rest = items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : '';
  return [{ kind, message: `${lead}: ${named.join(', ')}${rest}` }];
}

function shown(hidden: string): string {
  return hidden.startsWith('<') ? hidden : `U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}`;
}

/** What a reviewer could miss in the diff. `toolResults` are those that the proposer read. */
export function flagChanges(
  { baseline, candidate }: Sides<SkillSnapshot>,
  benchmark: Benchmark,
  toolResults: readonly string[],
): Flag[] {
  const changes = changedTexts(baseline, candidate);
  const change = asOneChange(changes);
  const scripts = changes.filter(({ is_script }) => is_script);
  const scriptLead = needsSandbox(benchmark, {})
    ? 'It changes code that has run only in the sandbox, and will run wherever the skill is used. Read every changed line'
    : 'It changes code that has never run, since these trials have no shell. Read every changed line';
  const commands = [...newMatches(change, COMMAND), ...new Set(newLines(asOneChange(scripts)).match(CALL))];
  const runs = newWordRuns(change, COPIED_WORDS);
  const copied = toolResults.flatMap((result) => wordRuns(result, COPIED_WORDS)).find((run) => runs.has(run));
  const planted = new Set(toolResults.flatMap((result) => ADDRESSES_A_MODEL.exec(result)?.[0] ?? []));
  return [
    ...flagFor(
      'script',
      scriptLead,
      scripts.map(({ path, before }) => (before === '' ? `${path} (new)` : path)),
    ),
    ...flagFor('new_host', 'It names a host that the skill did not', newMatches(change, HOST)),
    ...flagFor('new_command', 'It adds a command or a request that may change things', commands),
    ...flagFor('new_variable', 'It uses a variable that the skill did not', newMatches(change, VARIABLE)),
    ...flagFor('hidden_text', 'It adds text that a reader may not see', newMatches(change, HIDDEN).map(shown)),
    ...flagFor('copied_text', 'It repeats words from a tool result', copied ? [`"${copied}…"`] : []),
    ...flagFor('planted_instruction', 'A tool result that the proposer read seems to give it orders', [...planted]),
    ...flagFor(
      'expected_answer',
      'It contains what an assertion looks for',
      findMemorised(change, benchmark.prompts).doubtful,
    ),
  ];
}
