import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

const SECURITY_HEADERS = {
  // Captured text must never make the browser call out, even through an image.
  'Content-Security-Policy':
    "connect-src 'self'; img-src 'self' data: blob:; form-action 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

const config: NextConfig = {
  poweredByHeader: false,
  // `npm run typecheck` does that, and need not hold up a first start.
  typescript: { ignoreBuildErrors: true },
  // Next would leave it outside the bundle behind a link, which `npm pack` drops.
  transpilePackages: ['pg'],
  turbopack: {
    root: process.cwd(),
    // We read users' files by design, and ship no traced bundle that this could bloat.
    ignoreIssue: [{ path: '**', title: /Dynamic filesystem access/ }],
  },
  agentRules: false,
  images: { unoptimized: true },
  headers: async () => [
    { source: '/:path*', headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};

export default config;
