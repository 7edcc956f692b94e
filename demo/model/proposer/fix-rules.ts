import { errorMessageOf, nextPageIn, pageParameterFor } from '@/demo/model/agent/http-result';
import { isTransient, retriesFor, rulesFor } from '@/demo/model/agent/rules';
import { newlineOf } from '@/demo/model/text/prose';
import { deadEnds, type Evidence, type Fix } from './evidence';

export function fixPaging(evidence: Evidence): Fix | undefined {
  const unread = deadEnds(evidence).flatMap(({ body }) => nextPageIn(body) ?? []);
  const field = unread[0]?.field;
  if (field === undefined || rulesFor(evidence.skill, undefined).paging) return undefined;
  const rule = `A list may have more pages. While \`${field}\` is set, repeat the request with \`${pageParameterFor(field)}\` set to it.`;
  return {
    skill: withRule(evidence.skill, rule),
    rationale: `In ${unread.length} of the failing traces the agent answered while \`${field}\` still pointed to another page. The skill never says to read on.`,
  };
}

export function fixRetrying(evidence: Evidence): Fix | undefined {
  const rules = rulesFor(evidence.skill, undefined);
  const abandoned = deadEnds(evidence).filter(({ status }) => isTransient(status) && retriesFor(rules, status) === 0);
  if (abandoned.length === 0) return undefined;
  const statuses = [...new Set(abandoned.map(({ status }) => status))].join(' or ');
  const hinted = abandoned.some((request) => /\w=\w/.test(errorMessageOf(request)));
  const rule = `On HTTP ${statuses}, retry once${hinted ? ', adding any parameter that the error asks for' : ''}.`;
  return {
    skill: withRule(evidence.skill, rule),
    rationale: `In ${abandoned.length} of the failing traces the agent gave up at the first HTTP ${statuses}, which is transient. The skill never says to try again.`,
  };
}

/** Joins the list that the skill ends with, or starts one. */
function withRule(skill: string, rule: string): string {
  const text = skill.trimEnd();
  const newline = newlineOf(skill);
  const bullet = /\n([-*] )[^\n]*(?:\n +[^\n]+)*$/.exec(text)?.[1];
  return `${text}${newline}${bullet ?? `${newline}- `}${rule}${skill.slice(text.length)}`;
}
