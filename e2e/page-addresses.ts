/** What the demo holds, for the pages that are about one thing. */
export interface Samples {
  capture: string;
  /** The query that names a session. */
  session: string;
  /** The same for the most expensive session of a coding client. */
  costly_session: string;
  benchmark: string;
  run: string;
  proposal: string;
  loop: string;
  invitation: string;
  reset: string;
}

interface PageAddress {
  /** By default the route itself. */
  address?: (samples: Samples) => string;
  /** By default the owner. */
  visitor?: 'signed out' | 'in no team';
  /** Text that only the page with its data has, so that an error or an empty state cannot pass for it. */
  shows: string | RegExp;
}

/** One entry for each page in `app/`. */
export const PAGES: Record<string, PageAddress> = {
  '/': { shows: 'Warehouse packing handbook' },
  '/alerts': { shows: 'is waiting for review' },
  '/benchmarks': { shows: 'skills/stock-levels/benchmark.yaml' },
  '/benchmarks/[id]': { address: ({ benchmark }) => `/benchmarks/${benchmark}`, shows: 'Best trade-offs' },
  '/captures': { shows: /[\d,]{5,} captures/ },
  '/captures/[id]': { address: ({ capture }) => `/captures/${capture}`, shows: 'Whole session' },
  '/captures/session': { address: ({ session }) => `/captures/session?${session}`, shows: 'Turn 1' },
  '/compare': {
    address: () => '/compare?baseline=product-catalogue-v2&candidate=product-catalogue-v3',
    shows: 'Regressed',
  },
  '/connectors': { shows: 'Tokens per tool' },
  '/context': { shows: 'Warehouse packing handbook' },
  '/context/session': { address: ({ session }) => `/context/session?${session}`, shows: 'Tool schemas' },
  '/costs': { shows: 'Most expensive sessions' },
  '/failures': { shows: 'HTTP 503' },
  '/loops': { shows: 'Target reached' },
  '/loops/[id]': { address: ({ loop }) => `/loops/${loop}`, shows: 'Round 1' },
  '/proposals': { shows: 'returns-desk' },
  '/proposals/[id]': { address: ({ proposal }) => `/proposals/${proposal}`, shows: 'Download patch' },
  '/proposals/[id]/edit': { address: ({ proposal }) => `/proposals/${proposal}/edit`, shows: 'Test this text' },
  '/routing': { shows: 'Similarity' },
  '/runs/[id]': { address: ({ run }) => `/runs/${run}`, shows: 'Open the failing capture' },
  '/sessions': { shows: /[\d,]+ sessions with [\d,]+ turns/ },
  '/sessions/view': {
    address: ({ costly_session }) => `/sessions/view?${costly_session}`,
    shows: /Cache expired.*Turn 1/s,
  },
  '/settings': { shows: 'unpriced captures' },
  '/settings/account': { shows: 'password' },
  '/settings/audit': { shows: 'Approved a fix' },
  '/settings/data': { shows: 'Retention' },
  '/settings/keys': { shows: 'sgk_' },
  '/settings/people': { shows: 'invited@example.com' },
  '/settings/system': { shows: 'Data folder' },
  '/skills': { shows: 'Never loaded' },
  '/skills/[name]': { address: () => '/skills/product-catalogue', shows: 'v3 → v4' },
  '/join': { address: ({ invitation }) => invitation, visitor: 'signed out', shows: 'You are invited' },
  '/no-team': { visitor: 'in no team', shows: 'You are not in a team' },
  '/reset': { address: ({ reset }) => reset, visitor: 'signed out', shows: 'Choose a new password' },
  '/sign-in': { visitor: 'signed out', shows: 'forgot your password' },
};
