import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

const config: NextConfig = {
  poweredByHeader: false,
  // `npm run typecheck` does that, and need not hold up a first start.
  typescript: { ignoreBuildErrors: true },
  // Next would leave them outside the bundle behind a link, which `npm pack` drops. The `run` library looks for
  // `typescript`, and finds only its version number.
  transpilePackages: ['pg', 'typescript'],
  turbopack: {
    root: process.cwd(),
    // We read users' files by design, and ship no traced bundle that this could bloat.
    ignoreIssue: [{ path: '**', title: /Dynamic filesystem access/ }],
  },
  // Nothing reads source maps and the package leaves them out, so the build need not spend time on them.
  experimental: { turbopackSourceMaps: false, turbopackInputSourceMaps: false },
  agentRules: false,
  images: { unoptimized: true },
};

export default config;
