const HERE = 'http://here.invalid';

/** Where to go after signing in. Whatever a browser could take for another site becomes the home page. */
export function returnPath(wanted: unknown): string {
  const url = typeof wanted === 'string' ? URL.parse(wanted, HERE) : null;
  if (url?.protocol !== 'http:' || url.origin !== HERE || /^\/(\/|sign-in)/.test(url.pathname)) return '/';
  // Next adds this to the requests of its own navigation.
  if (url.searchParams.has('_rsc')) url.searchParams.delete('_rsc');
  return url.pathname + url.search;
}
