/** A cost query's filters as the list of captures names them. */
export function capturesBehind<Filters extends { skill?: unknown }>({
  skill,
  ...rest
}: Filters): Omit<Filters, 'skill'> & { active_skill: Filters['skill'] } {
  return { ...rest, active_skill: skill };
}
