'use client';

import dynamic from 'next/dynamic';

// Pages take their charts from here, so that recharts is fetched only where one is drawn.

export const HistoryLines = dynamic(async () => (await import('./history-lines')).HistoryLines, { ssr: false });
export const RoundScatter = dynamic(async () => (await import('./round-scatter')).RoundScatter, { ssr: false });
export const StackedBars = dynamic(async () => (await import('./stacked-bars')).StackedBars, { ssr: false });
export const TradeOffScatter = dynamic(async () => (await import('./trade-off-scatter')).TradeOffScatter, {
  ssr: false,
});
